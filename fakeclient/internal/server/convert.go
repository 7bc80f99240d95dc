package server

import (
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/kuberules/kuberules/internal/request"
)

// Object is typed or unstructured.
type Object interface {
	metav1.Object
	runtime.Object
}

// Nil returns the error for such an argument.
func Nil(argument string) error { return request.BadRequest("the %s is nil", argument) }

// Unstructured returns a copy of obj as JSON values. Typed objects need not state their
// kind; one that does not is given kind.
func Unstructured(obj any, kind schema.GroupVersionKind) (*unstructured.Unstructured, error) {
	if request.IsNil(obj) {
		return nil, Nil("object")
	}
	result := new(unstructured.Unstructured)
	if err := recode(obj, &result.Object); err != nil {
		return nil, request.BadRequest("the object is not JSON: %v", err)
	}
	if _, loose := obj.(runtime.Unstructured); !loose || result.GetKind() == "" {
		result.SetGroupVersionKind(kind)
	}
	if stated := result.GroupVersionKind(); stated != kind {
		return nil, request.BadRequest("the request is for %q, and the object is %q", kind, stated)
	}
	return result, nil
}

// Into replaces all that target points to with obj, whose memory it may then share.
func Into(obj Object, target any) error {
	if sameType(obj, target) {
		reflect.ValueOf(target).Elem().Set(reflect.ValueOf(obj).Elem())
		return nil
	}
	// The target may only embed a pointer to an Unstructured, which must stay.
	if loose, ok := target.(runtime.Unstructured); ok {
		var content map[string]any
		err := recode(obj, &content)
		loose.SetUnstructuredContent(content)
		return err
	}
	reflect.ValueOf(target).Elem().SetZero()
	return recode(obj, target)
}

func sameType(a, b any) bool { return reflect.TypeOf(a) == reflect.TypeOf(b) }

func recode(from, into any) error {
	data, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

// Copy returns a deep copy.
func Copy[T Object](obj T) T { return obj.DeepCopyObject().(T) }

// Empty returns an object of the type that scheme, which may be nil, has for a kind, or else an unstructured one.
func Empty(scheme *runtime.Scheme, kind schema.GroupVersionKind) Object {
	var obj Object = new(unstructured.Unstructured)
	if scheme != nil {
		made, _ := scheme.New(kind)
		if typed, ok := made.(Object); ok {
			obj = typed
		}
	}
	obj.GetObjectKind().SetGroupVersionKind(kind)
	return obj
}
