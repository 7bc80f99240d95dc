package decode

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/kuberules/kuberules/internal/release/newer"
)

// shape is how a Go type is written in JSON. The shapes below it are worked out when they
// are first needed, so a program pays only for the fields that its input has.
type shape struct {
	reflect.Type
	kind reflect.Kind
	// custom is set for a type that decodes itself.
	custom bool
	// elem is set for a pointer, a slice and a map.
	elem func() *shape
	// members are the fields of a struct, by their names in JSON.
	members map[string]*member
}

type member struct {
	index []int
	// ordinal numbers the members of a struct from 0.
	ordinal int
	// releaseDependent is set if not every release has the field.
	releaseDependent bool
	shape            func() *shape
}

// shapes is a cache: a *shape for each reflect.Type.
var shapes sync.Map

func shapeOf(t reflect.Type) *shape {
	known, found := shapes.Load(t)
	if !found {
		known, _ = shapes.LoadOrStore(t, newShape(t))
	}
	return known.(*shape)
}

func lazyShape(t reflect.Type) func() *shape {
	return sync.OnceValue(func() *shape { return shapeOf(t) })
}

func newShape(t reflect.Type) *shape {
	s := &shape{Type: t, kind: t.Kind(), custom: reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]())}
	switch s.kind {
	case reflect.Pointer, reflect.Slice, reflect.Map:
		s.elem = lazyShape(t.Elem())
	case reflect.Struct:
		s.members = make(map[string]*member, t.NumField())
		s.addMembers(t, nil)
	}
	return s
}

// addMembers adds the fields of t, which is inlined at index.
func (s *shape) addMembers(t reflect.Type, index []int) {
	releaseDependent := newer.FieldsOf(t)
	for i := range t.NumField() {
		field, index := t.Field(i), append(slices.Clip(index), i)
		switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
		case name == "" && field.Anonymous && field.Type.Kind() == reflect.Struct:
			s.addMembers(field.Type, index)
		case name != "" && name != "-":
			s.members[name] = &member{index, len(s.members), slices.Contains(releaseDependent, name), lazyShape(field.Type)}
		}
	}
}

// target returns the shape at the end of any pointers.
func (s *shape) target() *shape {
	for s.kind == reflect.Pointer {
		s = s.elem()
	}
	return s
}

func (s *shape) isBytes() bool { return s.kind == reflect.Slice && s.elem().kind == reflect.Uint8 }

// KnownPrefix returns as much of path as consists of the fields of t and of indexes.
func KnownPrefix(t reflect.Type, path string) string {
	known := 0
	for s := shapeOf(t).target(); known < len(path) && !s.custom; {
		end := len(path)
		if i := strings.IndexAny(path[known+1:], ".["); i >= 0 {
			end = known + 1 + i
		}
		step := path[known:end]
		if m := s.members[strings.TrimPrefix(step, ".")]; m != nil {
			s = m.shape().target()
		} else if s.kind == reflect.Slice && !s.isBytes() && strings.Trim(step, "0123456789[") == "]" {
			s = s.elem().target()
		} else {
			break
		}
		known = end
	}
	return path[:known]
}

// FieldsAt returns the sorted JSON names of the struct at path below t. The path has no list indexes.
func FieldsAt(t reflect.Type, path []string) []string {
	s := shapeOf(t)
	for s.kind == reflect.Pointer || s.kind == reflect.Slice {
		s = s.elem()
	}
	if len(path) == 0 {
		return slices.Sorted(maps.Keys(s.members))
	}
	if m := s.members[path[0]]; m != nil {
		return FieldsAt(m.shape().Type, path[1:])
	}
	return nil
}
