// Package decode turns JSON into one of the three kinds, as the API server
// decodes a request body. It links no YAML parser of its own.
package decode

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	kjson "sigs.k8s.io/json"

	"github.com/kuberules/kuberules/statefulset"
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
	// Nearly every object names its type once, in its first bytes. Decoding
	// checks that guess along with the syntax, which saves a pass over data.
	guess := firstType(data, implied)
	if obj = newObject(guess); obj != nil {
		if unknown, err = unmarshal(data, obj); err == nil && *typeMeta(obj) == guess {
			return obj, unknown, nil
		}
	}

	if err := checkSyntax(data); err != nil {
		return nil, nil, err
	}
	declared, err := declaredType(data, implied)
	if err != nil {
		return nil, nil, err
	}
	if obj = newObject(declared); obj == nil {
		return nil, nil, checkOtherKind(declared)
	}
	if unknown, err = unmarshal(data, obj); err != nil {
		return nil, nil, explain(data, reflect.TypeOf(obj), err)
	}
	*typeMeta(obj) = declared
	return obj, unknown, nil
}

// unmarshal decodes data into obj, and returns the unknown and repeated fields.
func unmarshal(data []byte, obj runtime.Object) ([]string, error) {
	if len(data) > maxCommas && bytes.Count(data, []byte(",")) > maxCommas {
		return nil, &Error{Err: fmt.Errorf("the object has too many values: over %d commas as JSON", maxCommas)}
	}
	if _, hasQuantities := obj.(*statefulset.StatefulSet); hasQuantities && hasHugeNumber(data) {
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
		var field kjson.FieldError
		if errors.As(problem, &field) {
			unknown = append(unknown, field.FieldPath())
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
