// Package decode turns JSON into an object of the table of kinds, as the API server
// decodes a request body. It links no YAML parser of its own.
package decode

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	kjson "sigs.k8s.io/json"

	"github.com/kuberules/kuberules/internal/decode/rawjson"
	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/newer"
	"github.com/kuberules/kuberules/internal/options"
	"github.com/kuberules/kuberules/internal/quantity"
)

// maxCommas bounds the values of one object, each of which may become a struct
// of hundreds of bytes. No real object in the server's 3 MiB comes near it.
const maxCommas = 500_000

// Object returns the Endpoints, StatefulSet or FlowSchema in data, and the paths
// of its first 100 unknown and repeated fields, in the order of data. For any
// other kind the object is nil, and so is the error. An error is an [*Error].
// The object shares nothing with data.
func Object(data []byte) (obj runtime.Object, unknown []string, err error) {
	return Item(data, metav1.TypeMeta{})
}

// Item is [Object] for an item of a typed list, which takes from implied the
// apiVersion and kind that it lacks.
func Item(data []byte, implied metav1.TypeMeta) (obj runtime.Object, unknown []string, err error) {
	decoded, err := Implied(data, implied, new(options.Set))
	return decoded.Typed, decoded.Unknown, err
}

// JSON is [Object] for the kinds and the release of opts. For any other kind the
// result is the zero value.
func JSON(data []byte, opts *options.Set) (kinds.Object, error) {
	return Implied(data, metav1.TypeMeta{}, opts)
}

// Implied is to [JSON] what [Item] is to [Object].
func Implied(data []byte, implied metav1.TypeMeta, opts *options.Set) (kinds.Object, error) {
	// Nearly every object names its type once, in its first bytes. Decoding
	// checks that guess along with the syntax, which saves a pass over data.
	guess := firstType(data, implied)
	if kind := kinds.Judged(guess, opts); kind != nil {
		if obj, err := as(kind, guess, data); err == nil && *kinds.TypeMeta(obj.Typed) == guess {
			return withNewer(obj, nil, data, opts)
		}
	}

	if err := checkSyntax(data); err != nil {
		return kinds.Object{}, err
	}
	declared, err := declaredType(data, implied)
	if err != nil {
		return kinds.Object{}, err
	}
	kind := kinds.Judged(declared, opts)
	if kind == nil {
		return kinds.Object{}, checkOtherKind(declared, opts)
	}
	obj, err := as(kind, declared, data)
	*kinds.TypeMeta(obj.Typed) = declared
	return withNewer(obj, err, data, opts)
}

// as decodes data as kind. The object is set, if not whole, even on an error.
func as(kind *kinds.Kind, t metav1.TypeMeta, data []byte) (obj kinds.Object, err error) {
	obj = kinds.Object{Kind: kind, Typed: kind.New()}
	*kinds.TypeMeta(obj.Typed) = t
	obj.Unknown, err = unmarshal(data, obj.Typed)
	return obj, err
}

// withNewer finishes what [as] has made of data, which is valid JSON. If that has fields
// above the floor, or ones that the release does not know, it is decoded again without them.
func withNewer(obj kinds.Object, err error, data []byte, opts *options.Set) (kinds.Object, error) {
	var cut []newer.Raw
	if obj.Kind.Exact(opts) {
		data, cut = obj.Kind.Newer().Cut(data, &opts.Features)
	}
	if len(cut) > 0 {
		t := *kinds.TypeMeta(obj.Typed)
		obj, err = as(obj.Kind, t, data)
		*kinds.TypeMeta(obj.Typed) = t
	}
	if err != nil {
		return kinds.Object{}, explain(data, obj.Kind.Type, err)
	}
	for _, raw := range cut {
		if err := addNewer(&obj, raw); err != nil {
			return kinds.Object{}, err
		}
	}
	return obj, nil
}

func addNewer(obj *kinds.Object, raw newer.Raw) error {
	if raw.Type == nil {
		obj.Unknown = append(obj.Unknown, raw.Path)
	}
	if raw.Type == nil || raw.Value.Type() == rawjson.Null {
		return nil
	}
	if fault := (fieldTypes{}).check(raw.Value, raw.Type, field.NewPath(raw.Path)); fault != nil {
		return fault
	}
	value := reflect.New(raw.Type).Interface()
	unknown, err := unmarshal(raw.Value.Bytes(), value)
	if err != nil {
		return &Error{Field: raw.Path, Err: err}
	}
	for _, path := range unknown {
		obj.Unknown = append(obj.Unknown, strings.Replace(raw.Path+"."+path, ".[", "[", 1))
	}
	obj.Newer.Add(raw.Path, newer.Field{Value: value, Gate: raw.Gate})
	return nil
}

// unmarshal decodes data into obj, and returns the unknown and repeated fields.
func unmarshal(data []byte, obj any) ([]string, error) {
	if len(data) > maxCommas && bytes.Count(data, []byte(",")) > maxCommas {
		return nil, &Error{Err: fmt.Errorf("the object has too many values: over %d commas as JSON", maxCommas)}
	}
	if quantity.HugeIn(data) {
		if err := findFault(data, reflect.TypeOf(obj)); err != nil {
			return nil, err
		}
	}
	strict, err := kjson.UnmarshalStrict(data, obj)
	if err != nil {
		return nil, err
	}
	var unknown []string
	for _, problem := range strict {
		var at kjson.FieldError
		if errors.As(problem, &at) {
			unknown = append(unknown, at.FieldPath())
		}
	}
	return unknown, nil
}

// explain replaces the decoder's error, which names Go types and lacks indexes,
// with one that names the field.
func explain(data []byte, t reflect.Type, cause error) *Error {
	var fault *Error
	if errors.As(cause, &fault) {
		return fault
	}
	if fault = findFault(data, t); fault != nil {
		return fault
	}
	return &Error{Err: cause}
}

// checkSyntax returns an error unless data is one JSON value.
func checkSyntax(data []byte) error {
	err := kjson.UnmarshalCaseSensitivePreserveInts(data, new(ignored))
	if err == nil {
		return nil
	}
	_, offset := kjson.SyntaxErrorOffset(err)
	return &Error{Offset: max(int(offset), 1), Err: errors.New("invalid JSON: " + err.Error())}
}

// ignored takes any JSON value and keeps nothing.
type ignored struct{}

func (*ignored) UnmarshalJSON([]byte) error { return nil }
