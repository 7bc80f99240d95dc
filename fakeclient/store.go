package fakeclient

import (
	"reflect"
	"strconv"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clienttesting "k8s.io/client-go/testing"

	"github.com/kuberules/kuberules/fakeclient/internal/server"
)

// store is a [server.Store] on a fake's tracker.
type store struct {
	tracker      clienttesting.ObjectTracker
	tracksOwners bool
	dynamic      bool

	resource schema.GroupVersionResource
	kind     schema.GroupVersionKind
	// startsOwners is set for an apply, and for a body with managedFields. A fake that
	// does not track owners shows none before such a request.
	startsOwners bool
}

// newStore writes past the tracker of NewClientset, to the plain one that it embeds. That
// tracker would book every change as an update, an apply's and a subresource's included.
func newStore(tracker clienttesting.ObjectTracker, dynamic bool) store {
	s := store{tracker: tracker, dynamic: dynamic}
	if reflect.TypeOf(tracker) == reflect.TypeOf(clienttesting.NewFieldManagedObjectTracker(nil, nil, nil)) {
		if plain := reflect.ValueOf(tracker).Elem().FieldByName("ObjectTracker"); plain.IsValid() {
			s.tracker, s.tracksOwners = plain.Interface().(clienttesting.ObjectTracker), true
		}
	}
	return s
}

func (s store) ShowsOwners() bool { return s.tracksOwners }

func (s store) Get(namespace, name string) (*unstructured.Unstructured, error) {
	obj, err := s.tracker.Get(s.resource, namespace, name)
	if err != nil {
		return nil, err
	}
	return server.Unstructured(obj, s.kind)
}

func (s store) Create(obj *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	next, err := s.nextVersion(obj, nil)
	if err != nil {
		return nil, err
	}
	return obj, s.tracker.Create(s.resource, next, obj.GetNamespace())
}

func (s store) Update(obj, old *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	next, err := s.nextVersion(obj, old)
	if err != nil {
		return nil, err
	}
	return obj, s.tracker.Update(s.resource, next, obj.GetNamespace())
}

func (s store) Remove(old *unstructured.Unstructured) error {
	return s.tracker.Delete(s.resource, old.GetNamespace(), old.GetName())
}

// nextVersion makes obj what is stored. It counts the resourceVersion, which a tracker does not.
func (s store) nextVersion(obj, old *unstructured.Unstructured) (runtime.Object, error) {
	if !s.tracksOwners && !s.startsOwners && !server.HasOwners(old) {
		obj.SetManagedFields(nil)
	}
	version, _ := strconv.ParseUint(obj.GetResourceVersion(), 10, 64) // 0 if it is no number
	obj.SetResourceVersion(strconv.FormatUint(max(version, s.listVersion())+1, 10))
	return s.native(obj)
}

// listVersion returns the count by which the tracker of a newer client-go starts a watch, or 0.
func (s store) listVersion() uint64 {
	const noNamespace = "/" // so that nothing is copied
	list, _ := s.tracker.List(s.resource, s.kind, noNamespace)
	accessor, err := meta.ListAccessor(list)
	if err != nil {
		return 0
	}
	version, _ := strconv.ParseUint(accessor.GetResourceVersion(), 10, 64)
	return version
}

// native returns obj as the type that the fake's callers expect.
func (s store) native(obj *unstructured.Unstructured) (runtime.Object, error) {
	if s.dynamic {
		return obj, nil
	}
	typed, err := server.Typed(obj)
	if err == nil && !s.tracksOwners {
		typed.GetObjectKind().SetGroupVersionKind(schema.GroupVersionKind{}) // NewClientset alone leaves it in
	}
	return typed, err
}
