// Package jsontree reads, walks and changes untyped JSON, which keeps what a Go type
// would drop or add.
package jsontree

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// Object is a JSON object. Its whole numbers are int64.
type Object = map[string]any

// Parse decodes an object.
func Parse(data []byte) (Object, error) {
	var o Object
	err := utiljson.Unmarshal(data, &o)
	return o, err
}

// Text encodes a value that is known to be JSON, with sorted keys and no spaces.
func Text(value any) json.RawMessage {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}

// Copy returns a deep copy.
func Copy[T any](value T) T {
	copied, _ := runtime.DeepCopyJSONValue(value).(T)
	return copied
}

// Path leads to a value, by keys and by indexes in decimal.
type Path []string

var step = regexp.MustCompile(`\([^)]*\)|[^.]+`)

// ParsePath reads text such as "spec.ports.0.port" or "metadata.labels.(example.com/a)".
func ParsePath(text string) Path {
	path := step.FindAllString(text, -1)
	for i, key := range path {
		path[i] = strings.TrimSuffix(strings.TrimPrefix(key, "("), ")")
	}
	return path
}

// String is the inverse of [ParsePath].
func (p Path) String() string {
	keys := slices.Clone(p)
	for i, key := range keys {
		if key == "" || strings.Contains(key, ".") {
			keys[i] = "(" + key + ")"
		}
	}
	return strings.Join(keys, ".")
}

// To returns the path of a value inside the one at p.
func (p Path) To(key string) Path { return append(slices.Clip(p), key) }

// Get returns the value at a path, or the zero value if there is none of that type.
func Get[T any](node any, path ...string) T {
	for _, key := range path {
		list, _ := node.([]any)
		if i, err := strconv.Atoi(key); err == nil && 0 <= i && i < len(list) {
			node = list[i]
		} else {
			o, _ := node.(Object)
			node = o[key]
		}
	}
	typed, _ := node.(T)
	return typed
}

// Set puts value at a path, and makes what leads there. An index one past the end
// appends. A nil value removes what is there.
func Set(o Object, path Path, value any) error {
	if _, err := set(o, path, value); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func set(node any, path Path, value any) (_ any, err error) {
	if len(path) == 0 {
		return value, nil
	}
	index, notIndex := strconv.Atoi(path[0])
	switch {
	case node != nil:
	case value == nil:
		return nil, nil
	case notIndex == nil:
		node = []any{}
	default:
		node = Object{}
	}
	switch node := node.(type) {
	case Object:
		if node[path[0]], err = set(node[path[0]], path[1:], value); node[path[0]] == nil {
			delete(node, path[0])
		}
		return node, err
	case []any:
		if notIndex != nil || index < 0 || index > len(node) {
			return node, fmt.Errorf("%q is no index of a list of %d", path[0], len(node))
		}
		if index == len(node) {
			node = append(node, nil)
		}
		if node[index], err = set(node[index], path[1:], value); node[index] == nil {
			node = slices.Delete(node, index, index+1)
		}
		return node, err
	}
	return node, fmt.Errorf("%v has no part %q", node, path[0])
}

// Walk visits every value inside node in a fixed order, outermost first. It enters
// those for which visit returns true.
func Walk(node any, path Path, visit func(Path, any) bool) {
	enter := func(key string, value any) {
		if inner := path.To(key); visit(inner, value) {
			Walk(value, inner, visit)
		}
	}
	switch node := node.(type) {
	case Object:
		for _, key := range slices.Sorted(maps.Keys(node)) {
			enter(key, node[key])
		}
	case []any:
		for i, value := range node {
			enter(strconv.Itoa(i), value)
		}
	}
}

// Objects calls change for node and every object inside it.
func Objects(node any, change func(Object)) {
	switch node := node.(type) {
	case Object:
		change(node)
		for _, value := range node {
			Objects(value, change)
		}
	case []any:
		for _, value := range node {
			Objects(value, change)
		}
	}
}
