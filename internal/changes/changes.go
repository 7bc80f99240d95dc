// Package changes lists the differences between two values of an API type.
package changes

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/quantity"
	"github.com/kuberules/kuberules/internal/report"
)

// Change is one difference. Old and New are JSON, or empty for what is absent.
type Change struct {
	Path, Old, New string
}

// Differ compares as the server does: a nil list equals an empty one, and
// quantities and times are compared by value.
type Differ struct {
	// Key returns what identifies an element of a list whose order means nothing,
	// and false for the elements of other lists. It may be nil.
	Key func(element any) (string, bool)
	// Changes are in the order of the fields, map keys and list elements.
	Changes []Change
}

// Compare adds the differences between two values at p.
func Compare[T any](d *Differ, p *field.Path, before, after T) {
	d.compare(p, reflect.ValueOf(&before).Elem(), reflect.ValueOf(&after).Elem())
}

func (d *Differ) compare(p *field.Path, before, after reflect.Value) {
	switch {
	case !before.IsValid() || !after.IsValid():
		d.add(p, before, after)
	case before.Kind() == reflect.Pointer:
		if !before.IsNil() || !after.IsNil() {
			d.compare(p, before.Elem(), after.Elem())
		}
	case before.Kind() == reflect.Map:
		d.entries(p, before, after)
	case before.Kind() == reflect.Slice:
		d.elements(p, before, after)
	case before.Kind() == reflect.Struct && !before.Type().Implements(reflect.TypeFor[json.Marshaler]()):
		d.fields(p, before, after)
	case !equal(before, after):
		d.add(p, before, after)
	}
}

func equal(a, b reflect.Value) bool { return quantity.DeepEqual(a.Interface(), b.Interface()) }

func (d *Differ) fields(p *field.Path, before, after reflect.Value) {
	for i := range before.NumField() {
		at := p
		if name, _, _ := strings.Cut(before.Type().Field(i).Tag.Get("json"), ","); name != "" {
			at = p.Child(name)
		}
		d.compare(at, before.Field(i), after.Field(i))
	}
}

func (d *Differ) entries(p *field.Path, before, after reflect.Value) {
	keys := map[string]reflect.Value{}
	for _, key := range append(before.MapKeys(), after.MapKeys()...) {
		keys[key.String()] = key
	}
	for _, name := range slices.Sorted(maps.Keys(keys)) {
		d.compare(p.Key(name), before.MapIndex(keys[name]), after.MapIndex(keys[name]))
	}
}

// elements matches what it can, and pairs the rest in order. So an element that
// was inserted is one change, not one for each that it pushed along.
func (d *Differ) elements(p *field.Path, before, after reflect.Value) {
	partners := d.match(before, after)
	matched := sets.New(slices.Collect(maps.Values(partners))...)
	var spare []int
	for i := range before.Len() {
		if !matched.Has(i) {
			spare = append(spare, i)
		}
	}
	for j := range after.Len() {
		var partner reflect.Value
		if i, ok := partners[j]; ok {
			partner = before.Index(i)
		} else if len(spare) > 0 {
			partner, spare = before.Index(spare[0]), spare[1:]
		}
		d.compare(p.Index(j), partner, after.Index(j))
	}
	for _, i := range spare {
		d.add(p.Index(i), before.Index(i), reflect.Value{})
	}
}

// match maps indexes of after to indexes of before: by key, or else along the
// tail that the two lists share.
func (d *Differ) match(before, after reflect.Value) map[int]int {
	partners, byKey := map[int]int{}, map[string][]int{}
	for i := 0; d.Key != nil && i < before.Len(); i++ {
		if key, ok := d.Key(before.Index(i).Interface()); ok {
			byKey[key] = append(byKey[key], i)
		}
	}
	if len(byKey) == 0 {
		for i, j := before.Len()-1, after.Len()-1; i >= 0 && j >= 0 && equal(before.Index(i), after.Index(j)); i, j = i-1, j-1 {
			partners[j] = i
		}
		return partners
	}
	for j := range after.Len() {
		if key, _ := d.Key(after.Index(j).Interface()); len(byKey[key]) > 0 {
			partners[j], byKey[key] = byKey[key][0], byKey[key][1:]
		}
	}
	return partners
}

func (d *Differ) add(p *field.Path, before, after reflect.Value) {
	d.Changes = append(d.Changes, Change{Path: p.String(), Old: text(before), New: text(after)})
}

func text(value reflect.Value) string {
	if !value.IsValid() {
		return ""
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value.Interface()); err != nil {
		return strconv.Quote(err.Error())
	}
	return strings.TrimSuffix(out.String(), "\n")
}

// String returns text such as `spec.replicas: 1 -> 3`.
func (c Change) String() string {
	return fmt.Sprintf("%s: %s -> %s", report.Printable(c.Path), cmp.Or(c.Old, "(none)"), cmp.Or(c.New, "(none)"))
}
