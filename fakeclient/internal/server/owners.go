package server

import (
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/applyconfigurations"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
)

// identity tells an object from an earlier one of the same name.
type identity struct {
	kind            schema.GroupVersionKind
	namespace, name string
	uid             types.UID
}

func identityOf(obj *unstructured.Unstructured) identity {
	return identity{obj.GroupVersionKind(), obj.GetNamespace(), obj.GetName(), obj.GetUID()}
}

// withOwners returns a copy of obj with other managedFields.
func withOwners(obj *unstructured.Unstructured, owners []metav1.ManagedFieldsEntry) *unstructured.Unstructured {
	obj = obj.DeepCopy()
	obj.SetManagedFields(owners)
	return obj
}

// fieldManager returns apimachinery's field manager for the request, and the
// stored object as it wants it: typed, with its owners, and empty if there is none.
func (w *write) fieldManager() (*managedfields.FieldManager, runtime.Object, error) {
	live := new(unstructured.Unstructured)
	live.SetGroupVersionKind(w.Kind)
	if w.old != nil {
		live = w.old
		if len(live.GetManagedFields()) == 0 {
			live = withOwners(live, w.server.owners[identityOf(live)])
		}
	}
	typed, err := Typed(live)
	if err != nil {
		return nil, nil, err
	}

	ignored := "status"
	if w.Subresource == Status {
		ignored = "spec"
	}
	version := w.Kind.GroupVersion()
	neverOwned := fieldpath.NewExcludeFilterSetMap(map[fieldpath.APIVersion]*fieldpath.Set{
		fieldpath.APIVersion(version.String()): fieldpath.NewSet(fieldpath.MakePathOrDie(ignored)),
	})
	s := scheme.Scheme
	manager, err := managedfields.NewDefaultFieldManager(applyconfigurations.NewTypeConverter(s), s, s, s, w.Kind, version, w.Subresource, neverOwned)
	return manager, typed, err
}

// apply merges the request's configuration into the stored object, and notes the
// new owners. That comes before defaulting, so an applier owns no default.
func (w *write) apply() (*unstructured.Unstructured, error) {
	config := new(unstructured.Unstructured)
	if err := yaml.Unmarshal(w.Patch, &config.Object); err != nil {
		return nil, badRequest("the configuration is not a YAML object: %v", err)
	}
	manager, live, err := w.fieldManager()
	if err != nil {
		return nil, err
	}
	merged, err := manager.Apply(live, config, w.Options.FieldManager, ptr.Deref(w.Options.Force, false))
	if err != nil {
		return nil, err
	}
	obj, err := Unstructured(merged, w.Kind)
	if err != nil {
		return nil, err
	}
	w.applied = obj.GetManagedFields()
	obj.SetManagedFields(nil)
	return obj, nil
}

// ownersAfter returns who owns which field once obj is stored.
func (w *write) ownersAfter(obj *unstructured.Unstructured) ([]metav1.ManagedFieldsEntry, error) {
	if w.applied != nil {
		return w.applied, nil
	}
	manager, live, err := w.fieldManager()
	if err != nil {
		return nil, err
	}
	typed, err := Typed(obj)
	if err != nil {
		return nil, err
	}
	tracked, err := Unstructured(manager.UpdateNoErrors(live, typed, w.Options.FieldManager), w.Kind)
	if err != nil {
		return nil, err
	}
	return tracked.GetManagedFields(), nil
}

// correctOwners writes owners to a store that shows others. A fake that tracks
// owners books every change that it is handed as an update, an apply's included.
func (w *write) correctOwners(stored *unstructured.Unstructured, owners []metav1.ManagedFieldsEntry) (*unstructured.Unstructured, error) {
	if shown := stored.GetManagedFields(); len(shown) == 0 || equality.Semantic.DeepEqual(shown, owners) {
		return stored, nil
	}
	if err := w.store.SetManagedFields(withOwners(stored, owners)); err != nil {
		return nil, err
	}
	return w.store.Get(w.Namespace, stored.GetName())
}
