// Package changes lists the differences between two values of an API type.
package changes

import (
	"cmp"
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/lists"
	"github.com/kuberules/kuberules/internal/newer"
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
	// Keys returns what identifies an element of a list whose order means nothing,
	// from the surest key to the loosest, and nil in other lists. It may be nil.
	Keys func(element any) []string
	// Changes are in the order of the fields, map keys and list elements.
	Changes []Change
}

// Compare adds the differences between two values at p.
func Compare[T any](d *Differ, p *field.Path, before, after T) {
	d.compare(p, reflect.ValueOf(&before).Elem(), reflect.ValueOf(&after).Elem())
}

// CompareNewer adds the differences in the fields above the k8s.io/api floor, at and below path.
func (d *Differ) CompareNewer(path string, before, after newer.Fields) {
	paths := slices.Concat(before.Under(path), after.Under(path))
	slices.Sort(paths)
	for _, at := range slices.Compact(paths) {
		d.compare(field.NewPath(at), reflect.ValueOf(before[at].Value), reflect.ValueOf(after[at].Value))
	}
}

// CompareContent adds the differences between two pointers to objects of one type,
// in all their fields but the type, the metadata and the status.
func (d *Differ) CompareContent(before, after any) {
	a, b := reflect.ValueOf(before).Elem(), reflect.ValueOf(after).Elem()
	for i, name := range contentFields(a.Type()) {
		d.compare(field.NewPath(name), a.Field(i), b.Field(i))
	}
}

// SameContent reports whether [Differ.CompareContent] would find nothing.
func SameContent(before, after any) bool {
	a, b := reflect.ValueOf(before).Elem(), reflect.ValueOf(after).Elem()
	for i := range contentFields(a.Type()) {
		if !equal(a.Field(i).Addr(), b.Field(i).Addr()) {
			return false
		}
	}
	return true
}

func contentFields(t reflect.Type) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for i := range t.NumField() {
			name, _, _ := strings.Cut(t.Field(i).Tag.Get("json"), ",")
			if name != "" && name != "metadata" && name != "status" && !yield(i, name) {
				return
			}
		}
	}
}

// Describe returns changes as one line.
func Describe(changes []Change) string { return strings.Join(lists.Map(changes, Change.String), "; ") }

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

// elements compares each element with its partner, so that one that was inserted is
// one change, not one for each that it pushed along.
func (d *Differ) elements(p *field.Path, before, after reflect.Value) {
	pairs := newPairing(before, after)
	if !pairs.unordered(d.Keys) {
		pairs.ordered()
	}
	for j := range after.Len() {
		var partner reflect.Value
		if i, ok := pairs.partner[j]; ok {
			partner = before.Index(i)
		}
		d.compare(p.Index(j), partner, after.Index(j))
	}
	for i := range before.Len() {
		if !pairs.taken[i] {
			d.add(p.Index(i), before.Index(i), reflect.Value{})
		}
	}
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
