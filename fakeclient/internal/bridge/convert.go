package bridge

import (
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/server"
)

// Object is typed or unstructured.
type Object interface {
	metav1.Object
	runtime.Object
}

// Nil returns the error for such an argument.
func Nil(argument string) error { return request.BadRequest("the %s is nil", argument) }

// Copy returns a deep copy.
func Copy[T Object](obj T) T { return obj.DeepCopyObject().(T) }

// Another returns an empty object of the same type.
func Another[T runtime.Object](obj T) T {
	return reflect.New(reflect.TypeOf(obj).Elem()).Interface().(T)
}

// Empty returns an object of the type that scheme, which may be nil, has for a kind, or else an unstructured one.
func Empty(scheme *runtime.Scheme, kind schema.GroupVersionKind) Object {
	var obj Object = new(unstructured.Unstructured)
	if scheme != nil {
		made, _ := scheme.New(kind)
		if _, partial := made.(*metav1.PartialObjectMetadata); !partial {
			if typed, ok := made.(Object); ok {
				obj = typed
			}
		}
	}
	obj.GetObjectKind().SetGroupVersionKind(kind)
	return obj
}

// message is one of k8s.io/api's types, which real clients send as protobuf.
type message interface {
	Object
	Marshal() ([]byte, error)
	Unmarshal([]byte) error
}

// Transmitted returns obj as it comes off the wire, without fractions of a second or empty lists.
// Other types than k8s.io/api's are returned as they are, as the server takes them through JSON.
func (c *Cluster) Transmitted(obj runtime.Object) (Object, error) {
	body, ok := obj.(Object)
	if request.IsNil(obj) || !ok {
		return nil, Nil("object")
	}
	sent, ok := obj.(message)
	if !ok || c.Server.Kinds().Of(obj) == nil {
		return body, nil
	}
	received := Another(sent)
	data, err := Copy(sent).Marshal() // which writes to the caches of quantities
	if err == nil {
		err = received.Unmarshal(data)
	}
	if err != nil {
		return nil, request.BadRequest("the object cannot be sent: %v", err)
	}
	return received, nil
}

// Into replaces all that target points to with a copy of obj. The target is an object of any
// type, or an apply configuration.
func (c *Cluster) Into(obj *server.Object, target any) error {
	if like, ok := target.(runtime.Object); ok && obj.Kind != nil && c.Server.Kinds().Of(like) == obj.Kind {
		typed, err := obj.DeepCopy().As(like)
		if err == nil {
			reflect.ValueOf(target).Elem().Set(reflect.ValueOf(typed).Elem())
		}
		return err
	}
	data, err := obj.JSON()
	if err != nil {
		return err
	}
	// The target may only embed a pointer to an Unstructured, which must stay.
	if untyped, ok := target.(runtime.Unstructured); ok {
		var content map[string]any
		err := json.Unmarshal(data, &content)
		untyped.SetUnstructuredContent(content)
		return err
	}
	reflect.ValueOf(target).Elem().SetZero()
	return json.Unmarshal(data, target)
}

// OptionsOf returns those of an update, or of a create, as a request has them.
func OptionsOf[Options metav1.CreateOptions | metav1.UpdateOptions](given Options) metav1.PatchOptions {
	o := metav1.UpdateOptions(given)
	return metav1.PatchOptions{DryRun: o.DryRun, FieldManager: o.FieldManager, FieldValidation: o.FieldValidation}
}

// Text returns a selector as a request has it, and "" for nil.
func Text(selector interface{ String() string }) string {
	if selector == nil {
		return ""
	}
	return selector.String()
}
