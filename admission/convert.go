package admission

import (
	"cmp"
	"encoding/json"
	"reflect"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	flowcontrolv1 "k8s.io/api/flowcontrol/v1"
	flowcontrolv1beta2 "k8s.io/api/flowcontrol/v1beta2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kuberules/kuberules/endpoints"
	"github.com/kuberules/kuberules/flowschema"
	"github.com/kuberules/kuberules/internal/decode"
	"github.com/kuberules/kuberules/statefulset"
)

// object is a pointer to one of our three types.
type object interface {
	runtime.Object
	metav1.Object
}

// kindOf returns the kind of obj, in the version that the server prefers.
func kindOf(obj object) schema.GroupVersionKind {
	switch obj.(type) {
	case *endpoints.Endpoints:
		return corev1.SchemeGroupVersion.WithKind("Endpoints")
	case *statefulset.StatefulSet:
		return appsv1.SchemeGroupVersion.WithKind("StatefulSet")
	}
	return flowcontrolv1.SchemeGroupVersion.WithKind("FlowSchema")
}

// ownCopy returns a deep copy of obj as one of our types, and the paths of the
// fields that this lost.
func ownCopy(obj runtime.Object) (own object, unknown []string, err error) {
	if value := reflect.ValueOf(obj); !value.IsValid() || (value.Kind() == reflect.Pointer && value.IsNil()) {
		return nil, nil, badRequest("the object is nil")
	}
	switch obj := obj.(type) {
	case *unstructured.Unstructured:
		return fromUnstructured(obj)
	case *endpoints.Endpoints:
		own = obj.DeepCopy()
	case *statefulset.StatefulSet:
		own = obj.DeepCopy()
	case *flowschema.FlowSchema:
		own = obj.DeepCopy()
	case *corev1.Endpoints:
		own = endpoints.FromAPI(obj).DeepCopy()
	case *appsv1.StatefulSet:
		own = statefulset.FromAPI(obj).DeepCopy()
	case *flowcontrolv1.FlowSchema:
		own = flowschema.FromAPI(obj).DeepCopy()
	case *flowcontrolv1beta2.FlowSchema:
		beta := flowschema.FromAPIV1beta2(obj).DeepCopy()
		beta.APIVersion = cmp.Or(beta.APIVersion, flowschema.V1beta2)
		own = beta
	default:
		return nil, nil, badRequest("a %T is not a type of Endpoints, StatefulSet or FlowSchema that is known here", obj)
	}
	return own, nil, checkTypeMeta(own)
}

func fromUnstructured(obj *unstructured.Unstructured) (object, []string, error) {
	data, err := json.Marshal(obj.Object)
	if err != nil {
		return nil, nil, badRequest("the object is not JSON: %v", err)
	}
	decoded, unknown, err := decode.Object(data)
	if err != nil {
		return nil, nil, badRequest("%v", err)
	}
	own, ok := decoded.(object)
	if !ok {
		return nil, nil, badRequest("%q of %q is not an Endpoints, a StatefulSet or a FlowSchema", obj.GetKind(), obj.GetAPIVersion())
	}
	return own, unknown, nil
}

// checkTypeMeta lets apiVersion and kind be empty, as typed clients leave them.
func checkTypeMeta(obj object) error {
	stated, _ := obj.GetObjectKind().(*metav1.TypeMeta)
	want := kindOf(obj)
	known := stated.APIVersion == "" || decode.Knows(metav1.TypeMeta{APIVersion: stated.APIVersion, Kind: want.Kind})
	if !known || (stated.Kind != "" && stated.Kind != want.Kind) {
		return badRequest("the object says that it is %q of %q: use %q of %q", stated.Kind, stated.APIVersion, want.Kind, want.GroupVersion())
	}
	return nil
}

// sameTypeAs converts own back to the type of the argument that it was made from.
func sameTypeAs(argument runtime.Object, own object) (runtime.Object, error) {
	switch argument := argument.(type) {
	case *unstructured.Unstructured:
		content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(own)
		if err != nil {
			return nil, badRequest("the object is not JSON: %v", err)
		}
		return &unstructured.Unstructured{Object: content}, nil
	case *corev1.Endpoints:
		return own.(*endpoints.Endpoints).ToAPI(), nil
	case *appsv1.StatefulSet:
		return own.(*statefulset.StatefulSet).ToAPI(), nil
	case *flowcontrolv1.FlowSchema:
		return own.(*flowschema.FlowSchema).ToAPI(), nil
	case *flowcontrolv1beta2.FlowSchema:
		beta := own.(*flowschema.FlowSchema).ToAPIV1beta2()
		beta.TypeMeta = argument.TypeMeta
		return beta, nil
	}
	return own, nil
}
