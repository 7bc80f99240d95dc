package admission_test

import (
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/admission"
)

func ExampleCreate() {
	set := webSet() // an *appsv1.StatefulSet
	result, err := admission.Create(set)
	fmt.Println(err, result.Object.Namespace, result.Object.Generation, result.Object.Spec.PodManagementPolicy)

	set.Spec.Template.Labels["app"] = "other"
	_, err = admission.Create(set)
	fmt.Println(apierrors.IsInvalid(err), err)
	// Output:
	// <nil> default 1 OrderedReady
	// true StatefulSet.apps "web" is invalid: spec.template.metadata.labels: Invalid value: the selector does not match these labels: make the two agree
}

func ExampleCreate_unstructured() {
	obj := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "v1", "kind": "Endpoints", "metadata": map[string]any{"generateName": "db-"}, "subset": []any{},
	}}
	result, _ := admission.Create(obj, admission.InNamespace("shop"))
	fmt.Println(result.Object.GetNamespace(), result.Object.GetName())
	fmt.Println(result.Warnings[0])
	// Output:
	// shop db-xxxxx
	// subset: there is no such field, and the server drops it: correct its spelling, or remove it (unknown-field)
}

func ExampleUpdate() {
	live, _ := admission.Create(webSet())
	desired := webSet()
	desired.Spec.MinReadySeconds = 10
	result, err := admission.Update(desired, live.Object)
	fmt.Println(err, result.Object.Generation)
	// Output: <nil> 2
}

func ExampleUpdateStatus() {
	live, _ := admission.Create(webSet())
	set := live.Object.DeepCopy()
	set.Status.Replicas, set.Spec.MinReadySeconds = 3, 10
	result, _ := admission.UpdateStatus(set, live.Object)
	fmt.Println(result.Object.Status.Replicas, result.Object.Spec.MinReadySeconds)
	// Output: 3 0
}

func ExampleWithoutMaxUnavailable() {
	set := webSet()
	set.Spec.UpdateStrategy.RollingUpdate = &appsv1.RollingUpdateStatefulSetStrategy{MaxUnavailable: ptr.To(intstr.FromInt32(2))}
	result, _ := admission.Create(set, admission.WithoutMaxUnavailable())
	fmt.Println(result.Object.Spec.UpdateStrategy.RollingUpdate.MaxUnavailable, result.Warnings[0].Rule)
	// Output: <nil> dropped-field
}

func ExampleDiff() {
	live, _ := admission.Create(webSet()) // with all the server's defaults
	desired := webSet()

	diff, _ := admission.Diff(desired, live.Object)
	fmt.Println(diff.Effect)

	desired.Spec.Template.Spec.Containers[0].Image = "app:2"
	diff, _ = admission.Diff(desired, live.Object)
	fmt.Println(diff.Effect, diff.Fields)
	// Output:
	// none
	// rolls the pods [spec.template.spec.containers[0].image: "app:1" -> "app:2"]
}
