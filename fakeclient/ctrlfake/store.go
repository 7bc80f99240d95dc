package ctrlfake

import (
	"context"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// store is the intercepted client as the store of one request.
type store struct {
	ctx     context.Context
	client  client.Client
	kind    schema.GroupVersionKind
	manager client.FieldOwner
}

func (s store) Get(namespace, name string) (*unstructured.Unstructured, error) {
	obj := new(unstructured.Unstructured)
	obj.SetGroupVersionKind(s.kind)
	if err := s.client.Get(s.ctx, client.ObjectKey{Namespace: namespace, Name: name}, obj); err != nil {
		return nil, err
	}
	return obj, nil
}

func (s store) Create(obj *unstructured.Unstructured) error {
	return s.client.Create(s.ctx, obj, s.manager)
}

func (s store) Update(obj *unstructured.Unstructured) error {
	return s.client.Update(s.ctx, obj, s.manager)
}

// UpdateStatus takes a second write if the metadata changes too, as a StatefulSet's
// may: the fake keeps nothing of a status update but the status.
func (s store) UpdateStatus(obj *unstructured.Unstructured) error {
	kept := obj.DeepCopy()
	if err := s.client.Status().Update(s.ctx, kept, s.manager); err != nil {
		return err
	}
	obj.SetResourceVersion(kept.GetResourceVersion())
	obj.SetManagedFields(kept.GetManagedFields())
	if equality.Semantic.DeepEqual(obj.Object["metadata"], kept.Object["metadata"]) {
		return nil
	}
	return s.Update(obj)
}

// SetManagedFields patches, because the fake ignores those of an update.
func (s store) SetManagedFields(obj *unstructured.Unstructured) error {
	patch, err := json.Marshal(map[string]any{"metadata": map[string]any{"managedFields": obj.GetManagedFields()}})
	if err != nil {
		return err
	}
	return s.client.Patch(s.ctx, obj, client.RawPatch(types.MergePatchType, patch), s.manager)
}
