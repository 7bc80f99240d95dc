// Package diff lists the differences between two values of an API type.
package diff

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

	"github.com/kuberules/kuberules/internal/release/newer"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/value/lists"
	"github.com/kuberules/kuberules/internal/value/quantity"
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
	for i := range contentFields(a.Type()) {
		d.field(nil, a, b, i)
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

func contentFields(t reflect.Type) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range t.NumField() {
			if name := jsonName(t.Field(i)); name != "" && name != "metadata" && name != "status" && !yield(i) {
				return
			}
		}
	}
}

// Describe returns the first changes as one short line.
func Describe(changes []Change) string {
	const most = 8
	text := strings.Join(lists.Map(changes[:min(len(changes), most)], Change.String), "; ")
	if more := len(changes) - most; more > 0 {
		text += fmt.Sprintf("; and %d more", more)
	}
	return text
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
	case isList(before):
		d.elements(p, before, after, "")
	case before.Kind() == reflect.Struct && !before.Type().Implements(reflect.TypeFor[json.Marshaler]()):
		d.fields(p, before, after)
	case !equal(before, after):
		d.add(p, before, after)
	}
}

// isList is false for bytes, which JSON has as one string.
func isList(v reflect.Value) bool {
	return v.Kind() == reflect.Slice && v.Type().Elem().Kind() != reflect.Uint8
}

func equal(a, b reflect.Value) bool { return quantity.DeepEqual(a.Interface(), b.Interface()) }

func (d *Differ) fields(p *field.Path, before, after reflect.Value) {
	for i := range before.NumField() {
		d.field(p, before, after, i)
	}
}

// field compares the field i of two structs at p.
func (d *Differ) field(p *field.Path, before, after reflect.Value, i int) {
	f := before.Type().Field(i)
	if name := jsonName(f); name != "" {
		p = p.Child(name)
	}
	if isList(before.Field(i)) {
		d.elements(p, before.Field(i), after.Field(i), f.Tag.Get("patchMergeKey"))
	} else {
		d.compare(p, before.Field(i), after.Field(i))
	}
}

// jsonName is empty for a field that is inlined.
func jsonName(f reflect.StructField) string {
	name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
	return name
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
	return fmt.Sprintf("%s: %s -> %s", report.Printable(report.ShortValue(c.Path)), shown(c.Old), shown(c.New))
}

func shown(value string) string { return report.ShortValue(cmp.Or(value, "(none)")) }

// Within reports whether the change is at or below path.
func (c Change) Within(path string) bool { return path != "" && newer.Within(c.Path, path) }
