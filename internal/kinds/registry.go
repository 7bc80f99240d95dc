package kinds

import (
	"reflect"
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Registry is a set of entries. It never changes, and is safe for concurrent use.
// Nil stands for [BuiltIn]. The slices that its methods return must not be changed.
type Registry struct {
	all        []*Kind
	byName     map[metav1.TypeMeta]*Kind
	byGoType   map[reflect.Type]*Kind
	byResource map[schema.GroupVersionResource]*Kind
	byKind     map[schema.GroupKind][]*Kind
}

// BuiltIn returns the kinds that the core has all the rules of.
var BuiltIn = sync.OnceValue(func() *Registry { return newRegistry(append(table(), webhookConfigurations(nil)...)) })

func newRegistry(entries []*Kind) *Registry {
	r := &Registry{
		all:        entries,
		byName:     make(map[metav1.TypeMeta]*Kind, len(entries)),
		byGoType:   map[reflect.Type]*Kind{},
		byResource: make(map[schema.GroupVersionResource]*Kind, len(entries)),
		byKind:     make(map[schema.GroupKind][]*Kind, len(entries)),
	}
	for _, k := range entries {
		r.byKind[k.GroupKind()] = append(r.byKind[k.GroupKind()], k)
		for _, apiVersion := range k.APIVersions {
			r.byName[metav1.TypeMeta{APIVersion: apiVersion, Kind: k.Kind}] = k
			r.byResource[schema.FromAPIVersionAndKind(apiVersion, k.Kind).GroupVersion().WithResource(k.Resource)] = k
		}
		if k.Schema == nil {
			r.byGoType[k.Type] = k
		}
		for _, t := range k.apiTypes {
			r.byGoType[t.Type] = k
		}
	}
	return r
}

func (r *Registry) orBuiltIn() *Registry {
	if r == nil {
		return BuiltIn()
	}
	return r
}

// With returns a registry that also has these entries. Each replaces one of the same group, version and kind.
func (r *Registry) With(entries ...*Kind) *Registry {
	added := map[schema.GroupVersionKind]bool{}
	for _, k := range entries {
		added[k.GroupVersionKind] = true
	}
	kept := slices.DeleteFunc(slices.Clone(r.All()), func(k *Kind) bool { return added[k.GroupVersionKind] })
	return newRegistry(append(kept, entries...))
}

// Without returns a registry that has no version of a kind.
func (r *Registry) Without(kind schema.GroupKind) *Registry {
	return newRegistry(slices.DeleteFunc(slices.Clone(r.All()), func(k *Kind) bool { return k.GroupKind() == kind }))
}

// All returns the entries in the order in which they were added.
func (r *Registry) All() []*Kind { return r.orBuiltIn().all }

// Named returns the entry of an apiVersion and a kind, whether or not a release
// still serves that version, or nil.
func (r *Registry) Named(t metav1.TypeMeta) *Kind { return r.orBuiltIn().byName[t] }

// ByResource is [Registry.Named] for the parts of a URL.
func (r *Registry) ByResource(resource schema.GroupVersionResource) *Kind {
	return r.orBuiltIn().byResource[resource]
}

// Versions returns the entries of a kind, with the one to recommend first.
func (r *Registry) Versions(kind schema.GroupKind) []*Kind { return r.orBuiltIn().byKind[kind] }

// Of returns the entry for the Go type of obj, or nil. It does not look into obj.
func (r *Registry) Of(obj any) *Kind {
	t := reflect.TypeOf(obj)
	if t == nil || t.Kind() != reflect.Pointer {
		return nil
	}
	return r.orBuiltIn().byGoType[t.Elem()]
}
