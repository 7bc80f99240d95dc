package ctrlfake

import (
	"errors"
	"reflect"
	"slices"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	clienttesting "k8s.io/client-go/testing"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"github.com/kuberules/kuberules/fakeclient/internal/server"
	"github.com/kuberules/kuberules/fakeclient/internal/simulator"
	"github.com/kuberules/kuberules/internal/request"
)

// tracker is a plain one that notes which kinds are in use, so that the simulator need
// not list the others, which are nearly all of a scheme.
type tracker struct {
	clienttesting.ObjectTracker
	scheme *runtime.Scheme

	mu   sync.Mutex
	used []simulator.Kind
}

func newTracker(scheme *runtime.Scheme) *tracker {
	return &tracker{
		ObjectTracker: clienttesting.NewObjectTracker(scheme, serializer.NewCodecFactory(scheme).UniversalDecoder()),
		scheme:        scheme,
		used:          simulator.Watched(),
	}
}

func (t *tracker) Add(obj runtime.Object) error {
	t.note(obj)
	return t.ObjectTracker.Add(obj)
}

func (t *tracker) Create(resource schema.GroupVersionResource, obj runtime.Object, namespace string, opts ...metav1.CreateOptions) error {
	obj, err := t.storable(obj)
	if err != nil {
		return err
	}
	t.note(obj)
	return t.ObjectTracker.Create(resource, obj, namespace, opts...)
}

func (t *tracker) Update(resource schema.GroupVersionResource, obj runtime.Object, namespace string, opts ...metav1.UpdateOptions) error {
	obj, err := t.storable(obj)
	if err != nil {
		return err
	}
	return t.ObjectTracker.Update(resource, obj, namespace, opts...)
}

// storable returns obj as the scheme's type, since no list could hold another. The fake
// passes on some unstructured statuses.
func (t *tracker) storable(obj runtime.Object) (runtime.Object, error) {
	sent, ok := obj.(*unstructured.Unstructured)
	if !ok {
		return obj, nil
	}
	typed := server.Empty(t.scheme, sent.GroupVersionKind())
	return typed, server.Into(sent, typed)
}

// Apply refuses what a plain tracker would take for a patch, and know no owner of.
func (t *tracker) Apply(resource schema.GroupVersionResource, _ runtime.Object, _ string, _ ...metav1.PatchOptions) error {
	return request.BadRequest("cannot apply to %s, which is not judged: add admission.AllKinds() for a built-in kind, or build the client with ctrlfake.Interceptors", resource.GroupResource())
}

func (t *tracker) note(obj runtime.Object) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if kind, err := apiutil.GVKForObject(obj, t.scheme); err == nil && !slices.Contains(t.used, kind) {
		t.used = append(t.used, kind)
	}
}

// kinds returns those of which there may be an object, and those that the simulator writes.
func (t *tracker) kinds() []simulator.Kind {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.used)
}

// storeStatus is the [server.Verb] for the simulator's write to the status of a kind that is
// not judged. It does what the fake would, without its ten passes through JSON.
func storeStatus(store server.Store, r server.Request) (server.Object, error) {
	obj, err := store.Get(r.Namespace, r.Name)
	if err != nil {
		return nil, err
	}
	if obj.GetResourceVersion() != r.Object.GetResourceVersion() {
		return nil, apierrors.NewConflict(server.ResourceOf(r.Kind).GroupResource(), r.Name, errors.New("it has changed since it was read"))
	}
	reflect.ValueOf(obj).Elem().FieldByName("Status").Set(reflect.ValueOf(r.Object).Elem().FieldByName("Status"))
	return store.Update(obj, obj)
}
