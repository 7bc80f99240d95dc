package server

import (
	"strconv"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clienttesting "k8s.io/client-go/testing"
)

// TrackerStore is a [Store] on one of client-go's plain trackers.
type TrackerStore struct {
	Tracker clienttesting.ObjectTracker
	// Scheme has the types that the tracker holds. It is nil if all are unstructured.
	Scheme *runtime.Scheme
	// TracksOwners keeps the managedFields of every object. Without it an object has none
	// before a request for which StartsOwners is set.
	TracksOwners, StartsOwners bool

	Kind schema.GroupVersionKind
}

// ResourceOf guesses as the fakes' trackers do.
func ResourceOf(kind schema.GroupVersionKind) schema.GroupVersionResource {
	resource, _ := meta.UnsafeGuessKindToResource(kind)
	return resource
}

// ShowsOwners implements [Store].
func (s TrackerStore) ShowsOwners() bool { return s.TracksOwners }

// Get implements [Store].
func (s TrackerStore) Get(namespace, name string) (Object, error) {
	obj, err := s.Tracker.Get(ResourceOf(s.Kind), namespace, name)
	if err != nil {
		return nil, err
	}
	if !isMessage(obj, s.Kind) {
		return Unstructured(obj, s.Kind)
	}
	obj.GetObjectKind().SetGroupVersionKind(s.Kind)
	return obj.(Object), nil
}

// Create implements [Store].
func (s TrackerStore) Create(obj Object) (Object, error) {
	next, err := s.nextVersion(obj, nil)
	if err != nil {
		return nil, err
	}
	return obj, s.Tracker.Create(ResourceOf(s.Kind), next, obj.GetNamespace())
}

// Update implements [Store].
func (s TrackerStore) Update(obj, old Object) (Object, error) {
	next, err := s.nextVersion(obj, old)
	if err != nil {
		return nil, err
	}
	return obj, s.Tracker.Update(ResourceOf(s.Kind), next, obj.GetNamespace())
}

// Remove implements [Store].
func (s TrackerStore) Remove(old Object) error {
	return s.Tracker.Delete(ResourceOf(s.Kind), old.GetNamespace(), old.GetName())
}

// nextVersion makes obj what is stored. It counts the resourceVersion, which a tracker does not.
func (s TrackerStore) nextVersion(obj, old Object) (Object, error) {
	if !s.TracksOwners && !s.StartsOwners && !HasOwners(old) {
		obj.SetManagedFields(nil)
	}
	version, _ := strconv.ParseUint(obj.GetResourceVersion(), 10, 64) // 0 if it is no number
	obj.SetResourceVersion(strconv.FormatUint(max(version, s.listVersion())+1, 10))
	return s.Native(obj)
}

// listVersion returns the count by which the tracker of a newer client-go starts a watch, or 0.
func (s TrackerStore) listVersion() uint64 {
	const noNamespace = "/" // so that nothing is copied
	list, _ := s.Tracker.List(ResourceOf(s.Kind), s.Kind, noNamespace)
	accessor, err := meta.ListAccessor(list)
	if err != nil {
		return 0
	}
	version, _ := strconv.ParseUint(accessor.GetResourceVersion(), 10, 64)
	return version
}

// Native returns obj as the type that the fake's callers expect. The two may share memory.
func (s TrackerStore) Native(obj Object) (Object, error) {
	native := Empty(s.Scheme, obj.GetObjectKind().GroupVersionKind())
	if err := Into(obj, native); err != nil {
		return nil, err
	}
	if _, loose := native.(runtime.Unstructured); !loose && !s.TracksOwners {
		native.GetObjectKind().SetGroupVersionKind(schema.GroupVersionKind{}) // NewClientset alone leaves it in
	}
	return native, nil
}
