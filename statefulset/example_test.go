package statefulset_test

import (
	"fmt"
	"log"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/kuberules/kuberules/statefulset"
)

// exampleSet has three pods at the revision v1, and a template of the revision v2.
func exampleSet() *statefulset.StatefulSet {
	var set statefulset.StatefulSet
	if err := yaml.Unmarshal([]byte(`
metadata: {name: web, namespace: shop}
spec:
  replicas: 3
  serviceName: nginx
  selector: {matchLabels: {app: web}}
  updateStrategy: {rollingUpdate: {partition: 1, maxUnavailable: 50%}}
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Delete}
  volumeClaimTemplates: [{metadata: {name: data}}]
status: {replicas: 3, availableReplicas: 3, currentRevision: v1, updateRevision: v2}
`), &set); err != nil {
		log.Fatal(err)
	}
	return &set
}

func examplePods() []statefulset.Pod {
	return []statefulset.Pod{
		{Name: "web-0", Revision: "v1", Phase: corev1.PodRunning, Ready: true},
		{Name: "web-1", Revision: "v1", Phase: corev1.PodRunning, Ready: true},
		{Name: "web-2", Revision: "v1", Phase: corev1.PodRunning, Ready: true},
	}
}

func ExamplePlan() {
	set, pods := exampleSet(), examplePods()
	step, err := statefulset.Plan(set, pods, time.Now())
	if err != nil {
		log.Fatal(err)
	}
	for _, action := range step.Actions {
		fmt.Printf("%s %s: %s\n", action.Op, action.Pod, action.Reason)
	}

	pods[2].Terminating = true
	if step, err = statefulset.Plan(set, pods, time.Now()); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("wait for %s: %s\n", step.Wait.Pod, step.Wait.Reason)
	// Output:
	// delete web-2: the pod is not at the update revision
	// wait for web-2: the pod is terminating
}

func ExampleWithoutMaxUnavailable() {
	set, pods := exampleSet(), examplePods()
	set.Spec.PodManagementPolicy = statefulset.Parallel
	pods[0].Ready = false

	with, _ := statefulset.Plan(set, pods, time.Now())
	without, _ := statefulset.Plan(set, pods, time.Now(), statefulset.WithoutMaxUnavailable())
	fmt.Println("with the gate: wait for", with.Wait.Pod)
	fmt.Println("without:", without.Actions[0].Op, without.Actions[0].Pod)
	// Output:
	// with the gate: wait for web-0
	// without: delete web-2
}

func ExamplePreview() {
	waves, err := statefulset.Preview(exampleSet(), examplePods(), time.Now())
	if err != nil {
		log.Fatal(err)
	}
	for i, wave := range waves {
		for _, action := range wave.Actions {
			fmt.Println(i+1, action.Op, action.Pod)
		}
	}
	end := waves[len(waves)-1]
	fmt.Println("settled:", end.Settled, "updated:", end.Status.UpdatedReplicas)
	// Output:
	// 1 delete web-2
	// 2 create web-2
	// 3 delete web-1
	// 4 create web-1
	// settled: true updated: 2
}

func ExamplePodFromAPI() {
	pod := statefulset.PodFromAPI(&corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: "web-0", Labels: map[string]string{"controller-revision-hash": "v1"}},
		Status:     corev1.PodStatus{Phase: corev1.PodPending},
	})
	fmt.Println(pod.Name, pod.Revision, pod.Phase, pod.Ready)
	// Output: web-0 v1 Pending false
}

func ExampleStatefulSet_Progress() {
	progress, err := exampleSet().Progress()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(progress.Done, progress.Stage+":", progress.Message)
	// Output: false Updating: 0 of 2 pods are updated
}

func ExampleStatefulSet_MaxUnavailable() {
	set := exampleSet() // 50% of 3
	fmt.Println(set.MaxUnavailable(statefulset.RoundUp))
	fmt.Println(set.MaxUnavailable(statefulset.RoundDown))
	// Output:
	// 2 <nil>
	// 1 <nil>
}

func ExampleStatefulSet_OrdinalRange() {
	set := exampleSet()
	set.Spec.Ordinals = &statefulset.Ordinals{Start: 5}
	ordinals, err := set.OrdinalRange()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(slices.Collect(ordinals.All()), ordinals.Contains(0))
	// Output: [5 6 7] false
}

func ExampleStatefulSet_UpdateOrder() {
	order, err := exampleSet().UpdateOrder() // the partition is 1
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(slices.Collect(order))
	// Output: [2 1]
}

func ExampleStatefulSet_PodName() {
	fmt.Println(exampleSet().PodName(3))
	// Output: web-3 <nil>
}

func ExampleStatefulSet_PodOrdinal() {
	fmt.Println(exampleSet().PodOrdinal("web-3"))
	// Output: 3 <nil>
}

func ExampleStatefulSet_DNSName() {
	fmt.Println(exampleSet().DNSName(0, ""))
	// Output: web-0.nginx.shop.svc.cluster.local <nil>
}

func ExampleStatefulSet_ClaimNames() {
	fmt.Println(exampleSet().ClaimNames(0))
	// Output: [data-web-0] <nil>
}

func ExampleStatefulSet_PodFor() {
	pod, err := exampleSet().PodFor(2, "v2")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(pod.Spec.Hostname, pod.Spec.Subdomain, pod.Spec.Volumes[0].PersistentVolumeClaim.ClaimName)
	// Output: web-2 nginx data-web-2
}

func ExampleStatefulSet_ClaimsFor() {
	for _, ordinal := range []int32{2, 3} { // 3 is surplus
		claims, err := exampleSet().ClaimsFor(ordinal)
		if err != nil {
			log.Fatal(err)
		}
		owner := claims[0].OwnerReferences[0]
		fmt.Println(claims[0].Name, "belongs to", owner.Kind, owner.Name)
	}
	// Output:
	// data-web-2 belongs to StatefulSet web
	// data-web-3 belongs to Pod web-3
}

func ExampleStatefulSet_ClaimsDestroyedByScaling() {
	live := exampleSet()
	next := live.DeepCopy()
	*next.Spec.Replicas = 1
	claims, err := live.ClaimsDestroyedByScaling(next)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(slices.Collect(claims))
	// Output: [data-web-1 data-web-2]
}

func ExampleStatefulSet_ClaimsDestroyedByDeletion() {
	claims, err := exampleSet().ClaimsDestroyedByDeletion()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(slices.Collect(claims))
	// Output: [data-web-0 data-web-1 data-web-2]
}

func ExampleFromAPI() {
	theirs := &appsv1.StatefulSet{ObjectMeta: metav1.ObjectMeta{Name: "db"}}
	fmt.Println(statefulset.FromAPI(theirs).PodName(0))
	// Output: db-0 <nil>
}

func ExampleStatefulSet_ToAPI() {
	theirs := exampleSet().ToAPI()
	fmt.Printf("%T %s\n", theirs, theirs.Name)
	// Output: *v1.StatefulSet web
}

func ExampleSpecFromAPI() {
	embedded := &appsv1.StatefulSetSpec{PodManagementPolicy: appsv1.ParallelPodManagement}
	spec := statefulset.SpecFromAPI(embedded)
	fmt.Println(spec.PodManagementPolicy == statefulset.Parallel, spec.ToAPI().PodManagementPolicy)
	// Output: true Parallel
}

func ExampleAddToScheme() {
	scheme := runtime.NewScheme()
	if err := statefulset.AddToScheme(scheme); err != nil {
		log.Fatal(err)
	}
	object, err := scheme.New(appsv1.SchemeGroupVersion.WithKind("StatefulSet"))
	fmt.Printf("%T %v\n", object, err)
	// Output: *statefulset.StatefulSet <nil>
}
