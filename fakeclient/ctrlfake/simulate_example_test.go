package ctrlfake_test

import (
	"context"
	"fmt"
	"log"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/cluster"
	"github.com/kuberules/kuberules/fakeclient/ctrlfake"
)

func ExampleSimulate() {
	ctx, release := context.Background(), admission.For(cluster.MustParse("1.34"))
	c := ctrlfake.NewClientBuilder(nil, release).Build()
	sim := ctrlfake.Simulate(c, release)
	sim.SetReady(func(pod *corev1.Pod) bool { return pod.Name != "db-1" })

	labels := map[string]string{"app": "db"}
	err := c.Create(ctx, &appsv1.StatefulSet{
		ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "db"},
		Spec: appsv1.StatefulSetSpec{
			Replicas: ptr.To[int32](3),
			Selector: &metav1.LabelSelector{MatchLabels: labels},
			Template: corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{Labels: labels},
				Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "db", Image: "db:1"}}},
			},
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	if err := sim.Settle(ctx); err != nil {
		log.Fatal(err)
	}
	fmt.Print(sim.Log())
	fmt.Println(sim.Stuck())
	// Output:
	// 1 statefulset: create ControllerRevision shop/db-6bcb98b9b4: the template is new, as revision 1
	// 1 statefulset: create Pod shop/db-0: the ordinal has no pod; made at revision db-6bcb98b9b4
	// 1 statefulset: update-status StatefulSet shop/db: replicas 1, ready 0, available 0, updated 1
	// 2 kubelet: update-status Pod shop/db-0: started, and ready
	// 2 statefulset: create Pod shop/db-1: the ordinal has no pod; made at revision db-6bcb98b9b4
	// 2 statefulset: update-status StatefulSet shop/db: replicas 2, ready 1, available 1, updated 2
	// 3 kubelet: update-status Pod shop/db-1: started, and not ready
	// [shop/db waits for db-1: the pod is not running and ready]
}
