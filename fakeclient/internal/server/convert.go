package server

import (
	"reflect"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/kuberules/kuberules/internal/request"
)

// Nil returns the error for such an argument.
func Nil(argument string) error { return request.BadRequest("the %s is nil", argument) }

// Unstructured returns obj as a real client would send it. Typed objects need not
// state their kind; one that does not is given kind.
func Unstructured(obj any, kind schema.GroupVersionKind) (*unstructured.Unstructured, error) {
	if request.IsNil(obj) {
		return nil, Nil("object")
	}
	result := new(unstructured.Unstructured)
	data, err := json.Marshal(obj)
	if err == nil {
		err = json.Unmarshal(data, &result.Object)
	}
	if err != nil {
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

// Typed returns a copy of obj as its type in k8s.io/api.
func Typed(obj *unstructured.Unstructured) (runtime.Object, error) {
	typed, err := scheme.Scheme.New(obj.GroupVersionKind())
	if err != nil {
		return nil, err
	}
	if err := Into(obj, typed); err != nil {
		return nil, err
	}
	return typed, nil
}

// Into replaces all that target points to with a copy of obj.
func Into(obj *unstructured.Unstructured, target any) error {
	// The target may only embed a pointer to an Unstructured, which must stay.
	if loose, ok := target.(runtime.Unstructured); ok {
		loose.SetUnstructuredContent(obj.DeepCopy().Object)
		return nil
	}
	data, err := json.Marshal(obj)
	if err != nil {
		return err
	}
	reflect.ValueOf(target).Elem().SetZero()
	return json.Unmarshal(data, target)
}
