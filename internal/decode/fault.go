package decode

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"
	kjson "sigs.k8s.io/json"

	"github.com/kuberules/kuberules/internal/decode/rawjson"
	"github.com/kuberules/kuberules/internal/quantity"
)

// findFault walks data beside the Go type t, and returns the first value that
// does not fit its field, or nil. It never parses a huge quantity.
func findFault(data []byte, t reflect.Type) *Error {
	return fieldTypes{}.check(rawjson.Of(data), t, nil)
}

// fieldTypes holds the fields of each struct met so far, by JSON name.
type fieldTypes map[reflect.Type]map[string]reflect.Type

func (f fieldTypes) check(value rawjson.Value, t reflect.Type, path *field.Path) *Error {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch {
	case reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()):
		return checkLeaf(value, t, path)
	case t.Kind() == reflect.Struct && value.Type() == rawjson.Object:
		for key, member := range value.Members() {
			if fieldType, known := f.of(t)[key.Text()]; known {
				if err := f.check(member, fieldType, path.Child(key.Text())); err != nil {
					return err
				}
			}
		}
	case t.Kind() == reflect.Map && value.Type() == rawjson.Object:
		for key, member := range value.Members() {
			if err := f.check(member, t.Elem(), path.Key(key.Text())); err != nil {
				return err
			}
		}
	case t.Kind() == reflect.Slice && value.Type() == rawjson.Array:
		for i, element := range value.Elements() {
			if err := f.check(element, t.Elem(), path.Index(i)); err != nil {
				return err
			}
		}
	default:
		return checkLeaf(value, t, path)
	}
	return nil
}

func (f fieldTypes) of(t reflect.Type) map[string]reflect.Type {
	if f[t] != nil {
		return f[t]
	}
	fields := map[string]reflect.Type{}
	for i := range t.NumField() {
		member := t.Field(i)
		if name, _, _ := strings.Cut(member.Tag.Get("json"), ","); name != "" {
			fields[name] = member.Type
		} else if member.Anonymous {
			maps.Copy(fields, f.of(member.Type))
		}
	}
	f[t] = fields
	return fields
}

// checkLeaf leaves the verdict on a single value to the real decoder.
func checkLeaf(value rawjson.Value, t reflect.Type, path *field.Path) *Error {
	if t == reflect.TypeFor[resource.Quantity]() && quantity.HugeIn(value.Bytes()) {
		return &Error{Field: path.String(), Err: fmt.Errorf("%w; found %s", quantity.ErrHuge, describeValue(value))}
	}
	if kjson.UnmarshalCaseSensitivePreserveInts(value.Bytes(), reflect.New(t).Interface()) != nil {
		return &Error{Field: path.String(), Err: mismatch(value, t)}
	}
	return nil
}

// mismatch says that value cannot be decoded as t, and what to do if that is plain.
func mismatch(value rawjson.Value, t reflect.Type) error {
	text, advice := value.Text(), ""
	switch value.Type() {
	case rawjson.String:
		if isPlaceholder(text) {
			return Unrendered(text)
		}
		if _, err := strconv.Atoi(text); err == nil && (t.Kind() == reflect.Int32 || t.Kind() == reflect.Int64) ||
			(text == "true" || text == "false") && t.Kind() == reflect.Bool {
			advice = ": remove the quotes"
		} else if t == reflect.TypeFor[resource.Quantity]() && bytes.ContainsRune(value.Bytes(), '\\') {
			advice = ": write it without escapes"
		}
	case rawjson.Number, rawjson.Bool:
		if t.Kind() == reflect.String {
			advice = ": put it in quotes"
		}
	}
	return fmt.Errorf("expected %s, found %s%s", describeType(t), describeValue(value), advice)
}

func describeType(t reflect.Type) string {
	switch t {
	case reflect.TypeFor[resource.Quantity]():
		return "a quantity such as 500m or 2Gi"
	case reflect.TypeFor[metav1.Time]():
		return "a time such as 2006-01-02T15:04:05Z"
	case reflect.TypeFor[intstr.IntOrString]():
		return "a 32-bit integer or a string"
	}
	switch t.Kind() {
	case reflect.Int32, reflect.Int64:
		return fmt.Sprintf("a %d-bit integer", t.Bits())
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list"
	case reflect.Struct, reflect.Map:
		return "an object"
	default:
		return "a " + t.Kind().String()
	}
}

func describeValue(value rawjson.Value) string {
	switch value.Type() {
	case rawjson.Object:
		return "an object"
	case rawjson.Array:
		return "a list"
	case rawjson.String:
		return "the string " + Quote(value.Text())
	case rawjson.Number:
		return "the number " + strings.ReplaceAll(Quote(string(value.Bytes())), `"`, "")
	case rawjson.Bool:
		return "the boolean " + string(value.Bytes())
	default:
		return "null"
	}
}
