package newer

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/kuberules/kuberules/internal/release/feature"
)

// Fields holds an object's fields above the floor by their paths, such as
// "spec.volumes[0].emptyDir.mode". Nil holds none.
type Fields map[string]Field

// Field is one value. It is shared between copies of [Fields]: replace it, and do not change it.
type Field struct {
	// Value points to the type that the table names.
	Value any
	Gate  feature.Feature
}

// Add sets the field at path, unless it is a list or a map without entries, which
// the server does not keep.
func (f *Fields) Add(path string, field Field) {
	value := reflect.ValueOf(field.Value).Elem()
	if (value.Kind() == reflect.Slice || value.Kind() == reflect.Map) && value.Len() == 0 {
		return
	}
	if *f == nil {
		*f = Fields{}
	}
	(*f)[path] = field
}

// Within reports whether path is at or below parent. The empty parent is the whole object.
func Within(path, parent string) bool {
	rest, ok := strings.CutPrefix(path, parent)
	return ok && (parent == "" || rest == "" || rest[0] == '.' || rest[0] == '[')
}

// Under returns the paths that are [Within] path, sorted.
func (f Fields) Under(path string) []string {
	var found []string
	for at := range f {
		if Within(at, path) {
			found = append(found, at)
		}
	}
	slices.Sort(found)
	return found
}

// Replace makes f hold at and below path what from does, which may be nil.
func (f *Fields) Replace(path string, from Fields) {
	for _, at := range f.Under(path) {
		delete(*f, at)
	}
	for _, at := range from.Under(path) {
		f.Add(at, from[at])
	}
}

// Disabled returns the sorted paths of the fields that the server drops: their gate is
// off, and old has no field of that gate.
func (f Fields) Disabled(on *feature.Set, old Fields) []string {
	if len(f) == 0 {
		return nil
	}
	inUse := map[feature.Feature]bool{}
	for field := range maps.Values(old) {
		inUse[field.Gate] = true
	}
	return slices.DeleteFunc(f.Under(""), func(path string) bool { return on.On(f[path].Gate) || inUse[f[path].Gate] })
}

// RemoveElement follows the removal of an element from the list at the path list: its
// fields go, and those of later elements move up.
func (f *Fields) RemoveElement(list string, index int) {
	f.Replace(list+"["+strconv.Itoa(index)+"]", nil)
	moved := Fields{}
	for _, path := range f.Under(list) {
		moved[Renumber(path, list, index, -1)] = (*f)[path]
	}
	f.Replace(list, moved)
}

// Renumber adds by to the index with which path leads through list, if that is from or more.
func Renumber(path, list string, from, by int) string {
	rest, inList := strings.CutPrefix(path, list+"[")
	digits, rest, _ := strings.Cut(rest, "]")
	if index, err := strconv.Atoi(digits); inList && err == nil && index >= from {
		return list + "[" + strconv.Itoa(index+by) + "]" + rest
	}
	return path
}

// At returns the fields of a struct as those of an object that has it at path.
func (f Fields) At(path string) Fields {
	if path == "" {
		return f
	}
	placed := make(Fields, len(f))
	for inner, field := range f {
		placed[path+"."+inner] = field
	}
	return placed
}
