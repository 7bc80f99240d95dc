package fakeclient_test

import (
	"context"
	"fmt"
	"log"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/fake"

	"github.com/kuberules/kuberules/fakeclient"
)

func ExampleSimulate() {
	ctx, clientset := context.Background(), fakeclient.Install(fake.NewClientset())
	sim := fakeclient.Simulate(clientset)

	labels := map[string]string{"app": "db"}
	_, err := clientset.AppsV1().StatefulSets("shop").Create(ctx, &appsv1.StatefulSet{
		ObjectMeta: metav1.ObjectMeta{Name: "db"},
		Spec: appsv1.StatefulSetSpec{
			MinReadySeconds: 30,
			Selector:        &metav1.LabelSelector{MatchLabels: labels},
			Template: corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{Labels: labels},
				Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "db", Image: "db:1"}}},
			},
		},
	}, metav1.CreateOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for range 2 {
		if err := sim.Settle(ctx); err != nil {
			log.Fatal(err)
		}
		fmt.Println(sim.Now().Format(time.TimeOnly), sim.Stuck())
		sim.Advance(30 * time.Second)
	}
	// Output:
	// 00:00:00 [shop/db waits for db-0: the pod has not been ready for minReadySeconds yet]
	// 00:00:30 []
}
