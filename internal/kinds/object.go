package kinds

import (
	"encoding/json"
	"maps"
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/release/newer"
	"github.com/kuberules/kuberules/internal/rules"
)

// Object is an object of a registry, in the form that the rules take. The zero value is none.
type Object struct {
	Kind *Kind
	// Typed points to a Kind.Type.
	Typed rules.Object
	// Newer holds what that type cannot.
	Newer newer.Fields
	// Unknown are the paths of the unknown and repeated fields that were left out.
	Unknown []string
}

// Copy returns a deep copy of obj, for which k is the entry, as a release reads it.
func (k *Kind) Copy(obj runtime.Object, on *feature.Set) Object {
	if t := k.apiTypeOf(reflect.TypeOf(obj).Elem()); t != nil {
		obj = t.from(obj)
	}
	o := Object{Kind: k, Typed: obj.DeepCopyObject().(rules.Object)}
	o.Newer, o.Unknown = k.Newer().Take(o.Typed, on)
	return o
}

// DeepCopy returns a copy that can be changed without changing o.
func (o Object) DeepCopy() Object {
	if o.Typed != nil {
		o.Typed, o.Newer = o.Typed.DeepCopyObject().(rules.Object), maps.Clone(o.Newer)
	}
	return o
}

// ShallowCopy returns a copy whose type and metadata fields can be assigned to. It shares o's maps, slices and pointers.
func (o Object) ShallowCopy() Object {
	typed := o.Kind.New()
	reflect.ValueOf(typed).Elem().Set(reflect.ValueOf(o.Typed).Elem())
	o.Typed = typed
	return o
}

// As returns o as an object of the same Go type as like, which must be unstructured or
// a type of o's kind. A typed result shares o's memory.
func (o Object) As(like runtime.Object) (runtime.Object, error) {
	if _, ok := like.(*unstructured.Unstructured); ok {
		return o.Unstructured()
	}
	if o.Kind.Is(Custom) && reflect.TypeOf(like).Elem() != o.Kind.Type {
		return o.throughJSON(like)
	}
	if len(o.Newer) > 0 {
		o.Kind.Newer().Put(o.Typed, o.Newer)
	}
	if t := o.Kind.apiTypeOf(reflect.TypeOf(like).Elem()); t != nil {
		return t.to(o.Typed, like), nil
	}
	return o.Typed, nil
}

// Unstructured returns o with all its fields, in memory of its own.
func (o Object) Unstructured() (*unstructured.Unstructured, error) {
	if untyped, ok := o.Typed.(*rules.Untyped); ok {
		return &unstructured.Unstructured{Object: runtime.DeepCopyJSON(untyped.Map())}, nil
	}
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(o.Typed)
	if err == nil && len(o.Newer) > 0 {
		o.Kind.Newer().PutUnstructured(content, o.Newer)
	}
	return &unstructured.Unstructured{Object: content}, err
}

// EncodeJSON returns o with all its fields.
func (o Object) EncodeJSON() ([]byte, error) {
	if len(o.Newer) == 0 {
		return json.Marshal(o.Typed)
	}
	whole, err := o.Unstructured()
	if err != nil {
		return nil, err
	}
	return json.Marshal(whole.Object)
}

// TypeMeta returns the TypeMeta that a typed object embeds.
func TypeMeta(obj runtime.Object) *metav1.TypeMeta { return obj.GetObjectKind().(*metav1.TypeMeta) }
