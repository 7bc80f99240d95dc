// Package apitest holds the checks that each kind's types must pass against
// their twins in k8s.io/api. Only tests import it.
package apitest

import (
	"reflect"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"pgregory.net/rapid"
)

// Any generates values of a k8s.io/api type, with no regard for validity. It
// reaches every exported field by reflection, so it covers fields that a newer
// release adds. Pointers, slices and maps are by turns nil, empty and filled.
// Every value can be written as JSON.
func Any[T any]() *rapid.Generator[*T] {
	return rapid.Custom(func(t *rapid.T) *T {
		value := new(T)
		fill(t, reflect.ValueOf(value).Elem())
		return value
	})
}

func fill(t *rapid.T, v reflect.Value) {
	if fillOpaque(t, v.Addr().Interface()) {
		return
	}
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			if v.Type().Field(i).IsExported() {
				fill(t, v.Field(i))
			}
		}
	case reflect.Pointer, reflect.Slice, reflect.Map:
		// -1 is nil, 0 is empty or a pointer to the zero value.
		if size := rapid.SampledFrom([]int{-1, 1, 0, 2}).Draw(t, "size"); size >= 0 {
			fillContainer(t, v, size)
		}
	case reflect.String:
		v.SetString(text(t))
	case reflect.Bool:
		v.SetBool(rapid.Bool().Draw(t, "bool"))
	case reflect.Int, reflect.Int32, reflect.Int64:
		v.SetInt(int64(rapid.Int32().Draw(t, "int")))
	case reflect.Uint8:
		v.SetUint(uint64(rapid.Byte().Draw(t, "byte")))
	default:
		t.Fatalf("apitest cannot fill a %s", v.Type())
	}
}

func fillContainer(t *rapid.T, v reflect.Value, size int) {
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		if size > 0 {
			fill(t, v.Elem())
		}
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), size, size))
		for i := range size {
			fill(t, v.Index(i))
		}
	case reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for range size {
			key, element := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
			fill(t, key)
			fill(t, element)
			v.SetMapIndex(key, element)
		}
	}
}

// fillOpaque fills the types that write their own JSON, and reports whether
// target was one.
func fillOpaque(t *rapid.T, target any) bool {
	switch target := target.(type) {
	case *metav1.Time:
		*target = metav1.NewTime(time.Unix(int64(rapid.Uint32().Draw(t, "time")), 0))
	case *resource.Quantity:
		*target = resource.MustParse(rapid.SampledFrom([]string{"0", "1", "250m", "1Gi", "1e3"}).Draw(t, "quantity"))
	case *intstr.IntOrString:
		*target = intstr.Parse(rapid.SampledFrom([]string{"0", "3", "-1", "25%", "http"}).Draw(t, "intstr"))
	case *metav1.FieldsV1:
		if err := target.UnmarshalJSON([]byte(`{"f:` + rapid.StringMatching("[a-z]").Draw(t, "field") + `":{}}`)); err != nil {
			t.Fatal(err)
		}
	default:
		return false
	}
	return true
}

func text(t *rapid.T) string {
	return rapid.SampledFrom([]string{"", "a", "b", "c-1", "D.e/f", "é \"<\n"}).Draw(t, "string")
}
