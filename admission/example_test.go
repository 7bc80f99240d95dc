package admission_test

import (
	"fmt"
	"log"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/yaml"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/cluster"
)

func ExampleCreate() {
	set := &appsv1.StatefulSet{ObjectMeta: metav1.ObjectMeta{Name: "web"}}
	set.Spec.Selector = &metav1.LabelSelector{MatchLabels: map[string]string{"app": "web"}}
	set.Spec.Template.Labels = map[string]string{"app": "web"}
	set.Spec.Template.Spec.Containers = []corev1.Container{{Name: "web", Image: "app:1"}}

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
	live := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "settings"}, Immutable: ptr.To(true), Data: map[string]string{"mode": "fast"}}
	desired := live.DeepCopy()
	desired.Data["mode"] = "safe"

	result, _ := admission.Update(desired, live)
	fmt.Println(result.Errors[0].Field, result.Errors[0].Type)
	// Output: data Forbidden
}

func ExampleUpdateStatus() {
	live := &appsv1.StatefulSet{ObjectMeta: metav1.ObjectMeta{Name: "web"}}
	set := live.DeepCopy()
	set.Status.Replicas, set.Spec.MinReadySeconds = 3, 10

	result, _ := admission.UpdateStatus(set, live)
	fmt.Println(result.Object.Status.Replicas, result.Object.Spec.MinReadySeconds)
	// Output: 3 0
}

func ExampleFor() {
	endpoints := &corev1.Endpoints{
		ObjectMeta: metav1.ObjectMeta{Name: "db"},
		Subsets:    []corev1.EndpointSubset{{Addresses: []corev1.EndpointAddress{{IP: "10.0.0.010"}}}},
	}
	for _, release := range []string{"1.32", "1.34", "1.36"} {
		result, _ := admission.Create(endpoints, admission.For(cluster.MustParse(release)))
		fmt.Println(release, "errors:", len(result.Errors), "warnings:", len(result.Warnings))
	}
	// Output:
	// 1.32 errors: 0 warnings: 0
	// 1.34 errors: 0 warnings: 1
	// 1.36 errors: 1 warnings: 0
}

func ExampleWithoutMaxUnavailable() {
	set := &appsv1.StatefulSet{ObjectMeta: metav1.ObjectMeta{Name: "web"}}
	set.Spec.Selector = &metav1.LabelSelector{MatchLabels: map[string]string{"app": "web"}}
	set.Spec.Template.Labels = map[string]string{"app": "web"}
	set.Spec.Template.Spec.Containers = []corev1.Container{{Name: "web", Image: "app:1"}}
	set.Spec.UpdateStrategy.RollingUpdate = &appsv1.RollingUpdateStatefulSetStrategy{MaxUnavailable: ptr.To(intstr.FromInt32(2))}

	result, _ := admission.Create(set, admission.WithoutMaxUnavailable())
	fmt.Println(result.Object.Spec.UpdateStrategy.RollingUpdate.MaxUnavailable, result.Warnings[0].Rule)
	// Output: <nil> dropped-field
}

func ExampleDiff() {
	desired := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Name: "web"}}
	desired.Spec.Selector = &metav1.LabelSelector{MatchLabels: map[string]string{"app": "web"}}
	desired.Spec.Template.Labels = map[string]string{"app": "web"}
	desired.Spec.Template.Spec.Containers = []corev1.Container{{Name: "web", Image: "app:1"}}
	live, _ := admission.Create(desired) // with all the server's defaults

	diff, _ := admission.Diff(desired, live.Object)
	fmt.Println(diff.Effect)

	desired.Spec.Template.Spec.Containers[0].Image = "app:2"
	diff, _ = admission.Diff(desired, live.Object)
	fmt.Println(diff.Effect, diff.Fields)
	// Output:
	// none
	// rolls the pods [spec.template.spec.containers[0].image: "app:1" -> "app:2"]
}

func ExampleExplain() {
	live := new(appsv1.StatefulSet)
	if err := yaml.Unmarshal([]byte(`
metadata: {name: db}
spec:
  replicas: 3
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec: {containers: [{name: db, image: "db:1"}]}
  persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}
  volumeClaimTemplates:
  - metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
`), live); err != nil {
		log.Fatal(err)
	}
	desired := live.DeepCopy()
	desired.Spec.Replicas = ptr.To[int32](1)

	outcome, _ := admission.Explain(desired, live)
	fmt.Println(outcome)
	// Output:
	// in place
	// pods deleted: db-1, db-2
	// claims destroyed: data-db-1, data-db-2
}

func ExampleUpgrade() {
	set := &appsv1.StatefulSet{ObjectMeta: metav1.ObjectMeta{Name: "web"}}
	set.Spec.Selector = &metav1.LabelSelector{MatchLabels: map[string]string{"app": "web"}}
	set.Spec.Template.Labels = map[string]string{"app": "web"}
	set.Spec.Template.Spec.Containers = []corev1.Container{{Name: "web", Image: "app:1"}}
	set.Spec.Template.Spec.HostUsers = ptr.To(false) // which 1.32 drops

	impact, _ := admission.Upgrade(set, cluster.MustParse("1.32"), cluster.MustParse("1.33"))
	fmt.Println(impact.Changes, impact.RollsPods)
	// Output: [spec.template.spec.hostUsers: (none) -> false] true
}
