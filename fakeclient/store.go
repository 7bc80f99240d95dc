package fakeclient

import (
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clienttesting "k8s.io/client-go/testing"

	"github.com/kuberules/kuberules/fakeclient/internal/server"
)

// store is a [server.Store] on a fake's tracker.
type store struct {
	tracker  clienttesting.ObjectTracker
	resource schema.GroupVersionResource
	kind     schema.GroupVersionKind
	dynamic  bool
	manager  string
}

func (s store) Get(namespace, name string) (*unstructured.Unstructured, error) {
	obj, err := s.tracker.Get(s.resource, namespace, name)
	if err != nil {
		return nil, err
	}
	return server.Unstructured(obj, s.kind)
}

func (s store) Create(obj *unstructured.Unstructured) error {
	next, err := s.nextVersion(obj)
	if err != nil {
		return err
	}
	return s.tracker.Create(s.resource, next, obj.GetNamespace(), metav1.CreateOptions{FieldManager: s.manager})
}

func (s store) Update(obj *unstructured.Unstructured) error {
	next, err := s.nextVersion(obj)
	if err != nil {
		return err
	}
	return s.tracker.Update(s.resource, next, obj.GetNamespace(), metav1.UpdateOptions{FieldManager: s.manager})
}

func (s store) UpdateStatus(obj *unstructured.Unstructured) error { return s.Update(obj) }

func (s store) SetManagedFields(obj *unstructured.Unstructured) error { return s.Update(obj) }

// nextVersion counts the resourceVersion, which a tracker does not.
func (s store) nextVersion(obj *unstructured.Unstructured) (runtime.Object, error) {
	version, _ := strconv.ParseUint(obj.GetResourceVersion(), 10, 64) // 0 if it is no number
	obj.SetResourceVersion(strconv.FormatUint(version+1, 10))
	return s.native(obj)
}

// native returns obj as the type that the fake's callers expect.
func (s store) native(obj *unstructured.Unstructured) (runtime.Object, error) {
	if s.dynamic {
		return obj, nil
	}
	typed, err := server.Typed(obj)
	if err != nil {
		return nil, err
	}
	typed.GetObjectKind().SetGroupVersionKind(schema.GroupVersionKind{}) // as from a real clientset
	return typed, nil
}
