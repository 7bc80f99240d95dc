package mutate

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

type random struct {
	*rand.Rand
	*Mutator
}

func pick[T any](r random, from []T) T { return from[r.IntN(len(from))] }

// changed returns a copy of obj after the given number of changes.
func (r random) changed(obj runtime.Object, changes int) runtime.Object {
	obj = obj.DeepCopyObject()
	for range changes {
		root := reflect.ValueOf(obj).Elem()
		if r.IntN(3) == 0 {
			r.cross(root, reflect.ValueOf(pick(r, r.seeds[reflect.TypeOf(obj)])).Elem())
		} else {
			r.change(r.target(root))
		}
		obj = obj.DeepCopyObject() // it may have parts of the seeds in it now
	}
	return obj
}

// target picks a part of root. Deep parts are the likelier, as those near the top
// are the same in every object; so are parts that are set.
func (r random) target(root reflect.Value) (field string, target reflect.Value) {
	total := 0
	walk(root, "", func(name string, value reflect.Value) {
		weight := 1
		switch {
		case name == "" || name == "Spec" || name == "Template" || name == "ObjectMeta":
			return
		case slices.Contains([]string{"Labels", "MatchLabels", "Selector", "Containers"}, name):
		case !value.IsZero():
			weight = 8
		}
		if total += weight; r.IntN(total) < weight {
			field, target = name, value
		}
	})
	return field, target
}

// cross gives value what other has.
func (r random) cross(value, other reflect.Value) {
	switch {
	case other.IsZero():
	case value.IsZero():
		value.Set(other)
	case value.Kind() == reflect.Pointer:
		r.cross(value.Elem(), other.Elem())
	case value.Kind() == reflect.Map:
		for key, entry := range other.Seq2() {
			value.SetMapIndex(key, entry)
		}
	case value.Kind() == reflect.Slice && value.Len() > 0 && other.Len() > 0 && r.IntN(4) > 0:
		r.cross(value.Index(0), other.Index(0))
	case value.Kind() == reflect.Slice:
		value.Set(reflect.AppendSlice(value, other))
	case hasFields(value.Type()):
		for i := range value.NumField() {
			r.cross(value.Field(i), other.Field(i))
		}
	}
}

func (r random) change(field string, value reflect.Value) {
	switch {
	case !value.IsZero() && r.IntN(6) == 0:
		value.SetZero()
	case value.Kind() == reflect.Slice && value.Len() > 0 && r.IntN(3) > 0:
		extra := value.Index(r.IntN(value.Len()))
		if r.IntN(2) == 0 {
			extra = r.fresh(field, value.Type().Elem(), 0)
		}
		value.Set(reflect.Append(value, extra))
	case value.Kind() == reflect.Map && value.Len() > 0:
		r.addEntry(field, value)
	case value.Kind() == reflect.String && r.IntN(2) == 0:
		value.SetString(r.misspelt(value.String()))
	default:
		value.Set(r.fresh(field, value.Type(), 0))
	}
}

// fresh returns a value that was seen in such a field, or makes one up.
func (r random) fresh(field string, t reflect.Type, depth int) reflect.Value {
	if seen := r.values[site{field, t}]; len(seen) > 0 && r.IntN(4) > 0 {
		return pick(r, seen)
	}
	value := reflect.New(t).Elem()
	switch t.Kind() {
	case reflect.Bool:
		value.SetBool(r.IntN(2) == 0)
	case reflect.Int32, reflect.Int64:
		value.SetInt(pick(r, numbers()) + r.Int64N(3) - 1)
	case reflect.String:
		value.SetString(r.text(field, t))
	case reflect.Pointer:
		if t != reflect.TypeFor[*metav1.FieldsV1]() && t != reflect.TypeFor[*metav1.Time]() {
			value.Set(reflect.New(t.Elem()))
			value.Elem().Set(r.fresh(field, t.Elem(), depth))
		}
	case reflect.Slice:
		for range 1 + r.IntN(2) {
			value.Set(reflect.Append(value, r.fresh(field, t.Elem(), depth)))
		}
	case reflect.Map:
		value.Set(reflect.MakeMap(t))
		r.addEntry(field, value)
	default:
		r.fillStruct(value, depth)
	}
	return value
}

func (r random) fillStruct(value reflect.Value, depth int) {
	t := value.Type()
	if !hasFields(t) {
		if t == reflect.TypeFor[resource.Quantity]() {
			value.Set(reflect.ValueOf(resource.MustParse(pick(r, quantities()))))
		} else if seen := r.values[site{"", t}]; len(seen) > 0 {
			value.Set(pick(r, seen))
		}
		return
	}
	for i := range t.NumField() {
		// About three fields of each struct, and fewer further in.
		if field := t.Field(i); field.Name != "TypeMeta" && r.IntN(t.NumField()+depth) < 3 {
			value.Field(i).Set(r.fresh(field.Name, field.Type, depth+1))
		}
	}
}

func (r random) addEntry(field string, value reflect.Value) {
	t := value.Type()
	key, entry := reflect.ValueOf(r.text(field, t.Key())).Convert(t.Key()), r.fresh(field, t.Elem(), 0)
	if seen := r.values[site{field, t}]; len(seen) > 0 && r.IntN(4) > 0 {
		if other := pick(r, seen); other.Len() > 0 {
			keys := other.MapKeys()
			slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
			if key = pick(r, keys); r.IntN(2) == 0 {
				entry = other.MapIndex(key)
			}
		}
	}
	value.SetMapIndex(key, entry)
}
