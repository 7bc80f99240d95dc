package ctrlfake

import (
	"context"
	"reflect"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kuberules/kuberules/fakeclient/internal/bridge"
	"github.com/kuberules/kuberules/internal/server"
)

// backing is the [bridge.Backing] of a fake. Its indexes and its first objects are only there.
type backing struct {
	store
	cluster *bridge.Cluster
	fake    client.Client
	tracker *tracker

	// returnsManagedFields is set for WithReturnManagedFields, once probed is.
	probed, returnsManagedFields bool
}

// store is the part of a backing that depends on whether the fake's tracker can be reached.
type store interface {
	Get(r bridge.Resource, namespace, name string) (bridge.Object, error)
	List(r bridge.Resource) ([]bridge.Object, error)
	Put(r bridge.Resource, obj, old bridge.Object) error
	Remove(r bridge.Resource, old bridge.Object) error
}

func newBacking(cluster *bridge.Cluster, fake client.Client, tracker *tracker) *backing {
	b := &backing{cluster: cluster, fake: fake, tracker: tracker}
	if b.store = (clientStore{b}); tracker != nil {
		b.store = tracker.store()
	}
	return b
}

func (b *backing) Sealed() bool { return b.tracker != nil }

func (b *backing) Native(r bridge.Resource, stored *server.Object) (bridge.Object, error) {
	obj := bridge.Empty(b.fake.Scheme(), r.GroupVersionKind())
	return obj, b.into(stored, obj)
}

func (b *backing) Describe(r bridge.Resource) (bridge.Traits, error) {
	hasStatus, _, err := b.probe(r)
	return bridge.Traits{Status: hasStatus, NeedsResourceVersion: true}, err
}

func (b *backing) probeOnce(r bridge.Resource) (err error) {
	if !b.probed {
		_, b.returnsManagedFields, err = b.probe(r)
		b.probed = err == nil
	}
	return err
}

// probeName is the namespace and the name of an object that exists only while [backing.probe] runs.
const probeName = "kuberules-probe"

// probe finds out how the builder was set up, which shows only in how the fake treats an object.
func (b *backing) probe(r bridge.Resource) (hasStatus, returnsManagedFields bool, err error) {
	ctx, obj := context.Background(), bridge.Empty(b.fake.Scheme(), r.GroupVersionKind())
	obj.SetNamespace(probeName)
	obj.SetName(probeName)
	obj.SetLabels(map[string]string{probeName: ""})
	obj.SetManagedFields([]metav1.ManagedFieldsEntry{{Manager: probeName, Operation: metav1.ManagedFieldsOperationUpdate, APIVersion: r.GroupVersion().String(), FieldsType: "FieldsV1"}})
	if err := b.fake.Create(ctx, obj); err != nil {
		return false, false, err
	}
	if err = b.fake.Get(ctx, client.ObjectKeyFromObject(obj), obj); err == nil {
		returnsManagedFields = len(obj.GetManagedFields()) > 0
		hasStatus = !apierrors.IsNotFound(b.fake.Status().Update(ctx, bridge.Copy(obj)))
		err = b.fake.Delete(ctx, obj)
	}
	return hasStatus, returnsManagedFields, err
}

func (b *backing) listInFake(r bridge.Resource, opts ...client.ListOption) ([]bridge.Object, error) {
	kind := r.GroupVersion().WithKind(r.Kind + "List")
	made, _ := b.fake.Scheme().New(kind)
	list, ok := made.(client.ObjectList)
	if !ok {
		list = new(unstructured.UnstructuredList)
	}
	list.GetObjectKind().SetGroupVersionKind(kind)
	if err := b.fake.List(context.Background(), list, opts...); err != nil {
		return nil, err
	}
	return bridge.ItemsOf(list)
}

// clientStore reaches the store of a builder of the user's own through the fake itself, which
// counts resourceVersions in its own way, and takes a status and a deletion by calls of their own.
type clientStore struct{ *backing }

func (s clientStore) Get(r bridge.Resource, namespace, name string) (bridge.Object, error) {
	obj := bridge.Empty(s.fake.Scheme(), r.GroupVersionKind())
	if err := s.fake.Get(context.Background(), client.ObjectKey{Namespace: namespace, Name: name}, obj); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return obj, nil
}

func (s clientStore) List(r bridge.Resource) ([]bridge.Object, error) { return s.listInFake(r) }

// Put leaves out an object that the fake refuses, such as one with a list item that lacks its
// key. Only the builder's indexes then miss it.
func (s clientStore) Put(r bridge.Resource, obj, old bridge.Object) error {
	if old != nil && s.replace(bridge.Copy(obj), old) == nil {
		return nil
	}
	if old != nil {
		if err := s.Remove(r, old); err != nil {
			return err
		}
	}
	ctx, terminating := context.Background(), obj.GetDeletionTimestamp() != nil
	obj.SetResourceVersion("")
	if s.fake.Create(ctx, obj) == nil && terminating && len(obj.GetFinalizers()) > 0 {
		return s.fake.Delete(ctx, obj)
	}
	return nil
}

func (s clientStore) replace(obj, old bridge.Object) error {
	ctx, status, terminates := context.Background(), bridge.Copy(obj), obj.GetDeletionTimestamp() != nil && old.GetDeletionTimestamp() == nil
	obj.SetResourceVersion(old.GetResourceVersion())
	obj.SetDeletionTimestamp(old.GetDeletionTimestamp())
	if err := s.fake.Update(ctx, obj); err != nil {
		return err
	}
	if !reflect.DeepEqual(statusOf(status), statusOf(old)) {
		status.SetResourceVersion(obj.GetResourceVersion())
		status.SetDeletionTimestamp(old.GetDeletionTimestamp())
		// Without the subresource, the update has stored it.
		if err := client.IgnoreNotFound(s.fake.Status().Update(ctx, status)); err != nil {
			return err
		}
	}
	if terminates && len(obj.GetFinalizers()) > 0 {
		return s.fake.Delete(ctx, obj)
	}
	return nil
}

func statusOf(obj bridge.Object) any {
	content, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(obj) // it has been JSON
	return content["status"]
}

func (s clientStore) Remove(r bridge.Resource, old bridge.Object) error {
	ctx := context.Background()
	obj, err := s.Get(r, old.GetNamespace(), old.GetName())
	if obj == nil {
		return err
	}
	if len(obj.GetFinalizers()) > 0 {
		obj.SetFinalizers(nil)
		if err := s.fake.Update(ctx, obj); err != nil {
			return client.IgnoreNotFound(err)
		}
	}
	return client.IgnoreNotFound(s.fake.Delete(ctx, obj))
}
