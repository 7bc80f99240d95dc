package patch_test

import (
	"fmt"
	"log"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kuberules/kuberules/patch"
)

func ExampleApply() {
	var live *corev1.ConfigMap // nil, so the first apply creates it
	created, err := patch.Apply([]byte(`{apiVersion: v1, kind: ConfigMap, metadata: {name: db}, data: {mode: fast, log: all}}`), live, "helm")
	if err != nil {
		log.Fatal(err)
	}
	edited, err := patch.Merge([]byte(`{"data":{"mode":"safe"}}`), created.Object, "kubectl-edit")
	if err != nil {
		log.Fatal(err)
	}

	next := []byte(`{apiVersion: v1, kind: ConfigMap, metadata: {name: db}, data: {mode: fast}}`)
	_, err = patch.Apply(next, edited.Object, "helm")
	fmt.Println(apierrors.IsConflict(err), err)

	forced, err := patch.Apply(next, edited.Object, "helm", patch.Force())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(forced.Object.Data)
	// Output:
	// true Apply failed with 1 conflict: conflict with "kubectl-edit" using v1: .data.mode
	// map[mode:fast]
}

func ExampleExplain() {
	config := func(image string) []byte {
		return []byte(`
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec: {containers: [{name: db, image: "` + image + `"}]}`)
	}
	created, err := patch.Apply(config("db:1"), (*appsv1.StatefulSet)(nil), "operator")
	if err != nil {
		log.Fatal(err)
	}
	scaled, err := patch.Merge([]byte(`{"spec":{"replicas":2}}`), created.Object, "autoscaler", patch.Scale())
	if err != nil {
		log.Fatal(err)
	}
	for _, image := range []string{"db:1", "db:2"} {
		outcome, err := patch.Explain(config(image), scaled.Object, "operator")
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(outcome.Effect, outcome.Fields, outcome.ReplacedPods.Names)
	}
	// Output:
	// none [] []
	// rolls the pods [spec.template.spec.containers[0].image: "db:1" -> "db:2"] [db-0 db-1]
}

func ExampleStrategic() {
	live := &corev1.Service{Spec: corev1.ServiceSpec{ClusterIP: "None", Ports: []corev1.ServicePort{{Name: "sql", Port: 5432}}}}
	live.Name = "db"
	body := []byte(`{"spec":{"ports":[{"name":"metrics","port":9187}]}}`)

	merged, err := patch.Strategic(body, live, "monitoring")
	if err != nil {
		log.Fatal(err)
	}
	replaced, err := patch.Merge(body, live, "monitoring")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(merged.Object.Spec.Ports), len(replaced.Object.Spec.Ports))
	// Output: 2 1
}

func ExampleJSON() {
	live := &corev1.ConfigMap{Data: map[string]string{"leader": "db-0"}}
	live.Name = "lock"
	_, err := patch.JSON([]byte(`[
		{"op": "test", "path": "/data/leader", "value": "db-1"},
		{"op": "remove", "path": "/data/leader"}
	]`), live, "db-1")
	fmt.Println(apierrors.IsInvalid(err))
	// Output: true
}
