// Package decode turns JSON into an object of the registry, as the API server
// decodes a request body. It links no YAML parser of its own.
//
// An object without a fault is decoded in one pass, by quick.go. Any other goes to the
// server's own JSON library, whose verdict stands, and fault.go finds the words for it.
package decode

import (
	"errors"
	"reflect"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	kjson "sigs.k8s.io/json"

	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/options"
	"github.com/kuberules/kuberules/internal/release/newer"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/value/quantity"
	"github.com/kuberules/kuberules/internal/value/rawjson"
)

// MaxUnknown is where the server's list of unknown and repeated fields ends.
const MaxUnknown = 100

// MaxRequest is the size of the largest body that the server reads.
const MaxRequest = 3 << 20

// JSON returns the object in data, for the kinds and the release of opts, with the paths
// of its first [MaxUnknown] unknown and repeated fields, in the order of data. For any
// other kind the result is the zero value, and the error nil. An error is an [*Error].
// The object shares nothing with data.
func JSON(data []byte, opts *options.Set) (kinds.Object, error) {
	return Implied(data, metav1.TypeMeta{}, opts)
}

// Implied is [JSON] for an item of a typed list, which takes from implied the
// apiVersion and kind that it lacks.
func Implied(data []byte, implied metav1.TypeMeta, opts *options.Set) (kinds.Object, error) {
	if obj, ok := quickly(data, implied, opts); ok {
		return obj, nil
	}
	return thoroughly(data, implied, opts)
}

// quickly decodes an object that has no fault, and only fields that the floor and the release know.
func quickly(data []byte, implied metav1.TypeMeta, opts *options.Set) (_ kinds.Object, ok bool) {
	// Nearly every object names its type once, in its first bytes.
	guess := firstType(data, implied)
	kind := opts.Judged(guess)
	if kind == nil || kind.Schema != nil {
		return kinds.Object{}, false
	}
	obj := kinds.Object{Kind: kind, Typed: kind.New()}
	*kinds.TypeMeta(obj.Typed) = guess
	q := quick{scanner: scanner{text: data}}
	if !q.decode(obj.Typed) || *kinds.TypeMeta(obj.Typed) != guess {
		return kinds.Object{}, false
	}
	if q.releaseDependent {
		if _, cut := kind.Newer().Cut(data, &opts.Features); len(cut) > 0 {
			return kinds.Object{}, false
		}
	}
	return obj, true
}

func thoroughly(data []byte, implied metav1.TypeMeta, opts *options.Set) (kinds.Object, error) {
	if err := checkSyntax(data); err != nil {
		return kinds.Object{}, err
	}
	declared, err := declaredType(data, implied)
	if err != nil {
		return kinds.Object{}, err
	}
	kind := opts.Judged(declared)
	if kind == nil {
		return kinds.Object{}, checkOtherKind(declared, opts)
	}
	obj, fault := decodeAs(kind, data, opts)
	if fault != nil {
		if len(kind.Rules.Confidential) > 0 {
			// Not only in those fields: a slip of indentation can put a value anywhere.
			for _, each := range append([]*Error{fault}, fault.Further...) {
				each.Err = Withhold(each.Err)
			}
		}
		return kinds.Object{}, fault
	}
	*kinds.TypeMeta(obj.Typed) = declared
	return obj, nil
}

// decodeAs decodes valid JSON as kind. The fields above the floor, and those that the release
// does not know, are kept from the typed object.
func decodeAs(kind *kinds.Kind, data []byte, opts *options.Set) (obj kinds.Object, err *Error) {
	if kind.Schema != nil {
		return asUntyped(kind, data, opts)
	}
	data, cut := kind.Newer().Cut(data, &opts.Features)
	obj = kinds.Object{Kind: kind, Typed: kind.New()}
	obj.Unknown, err = unmarshal(data, obj.Typed, nil)
	seen := map[string]bool{}
	for _, raw := range cut {
		if raw.Type == nil || seen[raw.Path] {
			addUnknown(&obj, raw.Path)
		}
		seen[raw.Path] = true
		err = err.and(addNewer(&obj, raw))
	}
	return obj, err
}

func addNewer(obj *kinds.Object, raw newer.Raw) *Error {
	if raw.Type == nil || raw.Value.Type() == rawjson.Null {
		return nil
	}
	value := reflect.New(raw.Type).Interface()
	unknown, err := unmarshal(raw.Value.Bytes(), value, field.NewPath(raw.Path))
	if err != nil {
		return err
	}
	for _, path := range unknown {
		addUnknown(obj, strings.Replace(raw.Path+"."+path, ".[", "[", 1))
	}
	obj.Newer.Add(raw.Path, newer.Field{Value: value, Gate: raw.Gate})
	return nil
}

func addUnknown(obj *kinds.Object, path string) {
	if len(obj.Unknown) < MaxUnknown && !slices.Contains(obj.Unknown, path) {
		obj.Unknown = append(obj.Unknown, path)
	}
}

// unmarshal decodes data, which stands at path, into obj. It returns the unknown and repeated fields.
func unmarshal(data []byte, obj any, path *field.Path) ([]string, *Error) {
	value, s := rawjson.Of(data), shapeOf(reflect.TypeOf(obj))
	if tooHeavy(data, s) {
		return nil, &Error{Err: errTooHeavy}
	}
	if quantity.HugeIn(data) {
		if fault := findFault(value, s, path); fault != nil {
			return nil, fault
		}
	}
	strict, err := kjson.UnmarshalStrict(data, obj)
	if err != nil {
		// The decoder's error names Go types, and lacks indexes.
		if fault := findFault(value, s, path); fault != nil {
			return nil, fault
		}
		return nil, &Error{Err: Revealing(report.ShortValue(err.Error()), "a value does not fit its field")}
	}
	return Paths(strict), nil
}

// Paths returns the fields that the strict errors of sigs.k8s.io/json name.
func Paths(strict []error) (paths []string) {
	for _, problem := range strict {
		var at kjson.FieldError
		if errors.As(problem, &at) {
			paths = append(paths, at.FieldPath())
		}
	}
	return paths
}

// checkSyntax returns an error unless data is one JSON value.
func checkSyntax(data []byte) error {
	err := kjson.UnmarshalCaseSensitivePreserveInts(data, new(ignored))
	if err == nil {
		return nil
	}
	// The kind is not known yet, so the character at fault could be a Secret's.
	return &Error{Err: Withhold(InvalidJSON(err))}
}

// ignored takes any JSON value and keeps nothing.
type ignored struct{}

func (*ignored) UnmarshalJSON([]byte) error { return nil }
