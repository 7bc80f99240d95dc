package bridge

import (
	"reflect"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clienttesting "k8s.io/client-go/testing"

	"github.com/kuberules/kuberules/internal/request"
)

// Tracker has the four methods of a [Backing] that reach the store, for one of client-go's trackers.
type Tracker struct{ Objects clienttesting.ObjectTracker }

// Get implements [Backing].
func (t Tracker) Get(r Resource, namespace, name string) (Object, error) {
	obj, err := t.Objects.Get(r.GroupVersionResource, namespace, name)
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return objectOf(obj)
}

// List implements [Backing].
func (t Tracker) List(r Resource) ([]Object, error) {
	list, err := t.Objects.List(r.GroupVersionResource, r.GroupVersionKind(), metav1.NamespaceAll)
	if err != nil {
		return nil, err
	}
	return ItemsOf(list)
}

// Put implements [Backing]. A tracker that keeps managedFields of its own passes an added object
// through, but may refuse an update that a server takes. The object is then added anew.
func (t Tracker) Put(r Resource, obj, old Object) error {
	if old != nil {
		if t.Objects.Update(r.GroupVersionResource, obj, obj.GetNamespace()) == nil {
			return nil
		}
		if err := t.Remove(r, old); err != nil {
			return err
		}
	}
	if _, isUnstructured := obj.(runtime.Unstructured); !isUnstructured && r == ResourceOf(r.GroupVersionKind()) && t.Objects.Add(obj) == nil {
		return nil
	}
	err := t.Objects.Create(r.GroupVersionResource, obj, obj.GetNamespace())
	if apierrors.IsAlreadyExists(err) {
		return t.Objects.Update(r.GroupVersionResource, obj, obj.GetNamespace())
	}
	return err
}

// Remove implements [Backing].
func (t Tracker) Remove(r Resource, old Object) error {
	if err := t.Objects.Delete(r.GroupVersionResource, old.GetNamespace(), old.GetName()); !apierrors.IsNotFound(err) {
		return err
	}
	return nil
}

// ItemsOf returns the objects in a list.
func ItemsOf(list runtime.Object) (objects []Object, _ error) {
	err := meta.EachListItem(list, func(item runtime.Object) error {
		obj, err := objectOf(item)
		objects = append(objects, obj)
		return err
	})
	return objects, err
}

// NewItem returns an empty object of the type that a list holds.
func NewItem(list runtime.Object) (Object, error) {
	items, err := meta.GetItemsPtr(list)
	if err != nil {
		return nil, err
	}
	itemType := reflect.TypeOf(items).Elem().Elem()
	if itemType.Kind() == reflect.Pointer {
		itemType = itemType.Elem()
	}
	item, ok := reflect.New(itemType).Interface().(Object)
	if !ok {
		return nil, request.BadRequest("a %v has no metadata", itemType)
	}
	return item, nil
}

func objectOf(stored runtime.Object) (Object, error) {
	obj, ok := stored.(Object)
	if !ok {
		return nil, request.BadRequest("a %T has no metadata", stored)
	}
	return obj, nil
}
