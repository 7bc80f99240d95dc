package apitest

import (
	"fmt"
	"reflect"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
)

// Scheme checks a package's AddToScheme: each of kinds then decodes to Object,
// and its list kind to List; adding twice is harmless; and a nil scheme, or one
// that has another type for any of these kinds, gives an error and is left alone.
func Scheme[Object, List runtime.Object](tb testing.TB, add func(*runtime.Scheme) error, kinds ...schema.GroupVersionKind) {
	tb.Helper()
	if add(nil) == nil || add(&runtime.Scheme{}) == nil {
		tb.Error("a nil or zero scheme gave no error")
	}
	scheme := runtime.NewScheme()
	for range 2 {
		if err := add(scheme); err != nil {
			tb.Fatal(err)
		}
	}
	for _, kind := range kinds {
		listKind := kind.GroupVersion().WithKind(kind.Kind + "List")
		decodesTo[Object](tb, scheme, kind)
		decodesTo[List](tb, scheme, listKind)
		refusesConflict(tb, add, kind)
		refusesConflict(tb, add, listKind)
	}
}

func decodesTo[Want runtime.Object](tb testing.TB, scheme *runtime.Scheme, kind schema.GroupVersionKind) {
	tb.Helper()
	data := fmt.Appendf(nil, `{"apiVersion": %q, "kind": %q}`, kind.GroupVersion(), kind.Kind)
	got, err := runtime.Decode(serializer.NewCodecFactory(scheme).UniversalDeserializer(), data)
	if _, ok := got.(Want); !ok || err != nil {
		tb.Errorf("%s decodes to %T, %v; want %s", kind, got, err, reflect.TypeFor[Want]())
	}
}

func refusesConflict(tb testing.TB, add func(*runtime.Scheme) error, kind schema.GroupVersionKind) {
	tb.Helper()
	scheme := runtime.NewScheme()
	scheme.AddKnownTypeWithName(kind, &metav1.PartialObjectMetadata{})
	if add(scheme) == nil {
		tb.Errorf("a scheme with another type for %s gave no error", kind)
	}
	if added := len(scheme.AllKnownTypes()) - 1; added != 0 {
		tb.Errorf("a conflict over %s left %d new types in the scheme", kind, added)
	}
}
