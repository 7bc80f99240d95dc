package ctrlfake

import (
	"context"
	"maps"
	"reflect"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kuberules/kuberules/internal/owners"
)

// store is the intercepted client as the store of one request. The fake takes a status,
// a deletionTimestamp and managedFields by calls of their own, so one write here can be several there.
type store struct {
	ctx     context.Context
	client  client.Client
	kind    schema.GroupVersionKind
	manager client.FieldOwner
}

// ShowsOwners looks for WithReturnManagedFields, which an object without any cannot betray.
func (s store) ShowsOwners() bool {
	fake := reflect.Indirect(reflect.ValueOf(s.client))
	if fake.Kind() != reflect.Struct {
		return false
	}
	setting := fake.FieldByName("returnManagedFields")
	return setting.Kind() == reflect.Bool && setting.Bool()
}

func (s store) Get(namespace, name string) (*unstructured.Unstructured, error) {
	obj := new(unstructured.Unstructured)
	obj.SetGroupVersionKind(s.kind)
	if err := s.client.Get(s.ctx, client.ObjectKey{Namespace: namespace, Name: name}, obj); err != nil {
		return nil, err
	}
	return obj, nil
}

func (s store) Create(obj *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	entries := obj.GetManagedFields()
	if err := s.client.Create(s.ctx, obj, s.manager); err != nil {
		return nil, err
	}
	return s.withOwners(obj, entries)
}

func (s store) Update(obj, old *unstructured.Unstructured) (_ *unstructured.Unstructured, err error) {
	entries := obj.GetManagedFields()
	obj.SetManagedFields(nil)
	switch {
	case obj.GetDeletionTimestamp() != nil && old.GetDeletionTimestamp() == nil:
		err = s.terminate(obj)
	case !reflect.DeepEqual(obj.Object["status"], old.Object["status"]):
		err = s.updateWithStatus(obj, old)
	default:
		err = s.client.Update(s.ctx, obj, s.manager)
	}
	if err != nil {
		return nil, err
	}
	return s.withOwners(obj, entries)
}

func (s store) Remove(old *unstructured.Unstructured) error {
	if len(old.GetFinalizers()) == 0 {
		return s.client.Delete(s.ctx, old.DeepCopy())
	}
	finalized := old.DeepCopy()
	finalized.SetFinalizers(nil)
	return s.client.Update(s.ctx, finalized, s.manager)
}

// terminate has the fake set the deletionTimestamp, and then writes the rest of obj.
func (s store) terminate(obj *unstructured.Unstructured) error {
	if err := s.client.Delete(s.ctx, obj); err != nil {
		return err
	}
	marked, err := s.Get(obj.GetNamespace(), obj.GetName())
	if err != nil {
		return err
	}
	obj.SetDeletionTimestamp(marked.GetDeletionTimestamp())
	obj.SetResourceVersion(marked.GetResourceVersion())
	return s.client.Update(s.ctx, obj, s.manager)
}

func (s store) updateWithStatus(obj, old *unstructured.Unstructured) error {
	sent := obj.DeepCopy()
	switch err := s.client.Status().Update(s.ctx, sent, s.manager); {
	case apierrors.IsNotFound(err): // the fake does not know that the kind has a status, and so stores it with the rest
	case err != nil, reflect.DeepEqual(allButStatus(obj), allButStatus(old)):
		return err
	default:
		obj.SetResourceVersion(sent.GetResourceVersion())
	}
	return s.client.Update(s.ctx, obj, s.manager)
}

// allButStatus leaves out the managedFields too. It shares the content of obj.
func allButStatus(obj *unstructured.Unstructured) map[string]any {
	content := maps.Clone(obj.Object)
	metadata, _ := content["metadata"].(map[string]any)
	content["metadata"], content["status"] = maps.Clone(metadata), nil
	unstructured.RemoveNestedField(content, "metadata", "managedFields")
	return content
}

// withOwners returns the stored object. If the fake shows managedFields, and has booked
// the write otherwise than a server, they are corrected first.
func (s store) withOwners(obj *unstructured.Unstructured, entries owners.Entries) (*unstructured.Unstructured, error) {
	stored, err := s.Get(obj.GetNamespace(), obj.GetName())
	if apierrors.IsNotFound(err) {
		return obj, nil // the fake knows no grace period
	}
	if err != nil {
		return nil, err
	}
	if shown := stored.GetManagedFields(); (len(shown) == 0 && !s.ShowsOwners()) || entries.Same(shown) {
		return stored, nil
	}
	if len(entries) == 0 {
		entries = []metav1.ManagedFieldsEntry{{}} // which clears them
	}
	patch, err := json.Marshal(map[string]any{"metadata": map[string]any{"managedFields": entries}})
	if err != nil {
		return nil, err
	}
	return stored, s.client.Patch(s.ctx, stored, client.RawPatch(types.MergePatchType, patch), s.manager)
}
