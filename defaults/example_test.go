package defaults_test

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/defaults"
	"github.com/kuberules/kuberules/endpoints"
	"github.com/kuberules/kuberules/flowschema"
	"github.com/kuberules/kuberules/statefulset"
)

func ExampleStatefulSet() {
	set := &statefulset.StatefulSet{}
	defaults.StatefulSet(set)
	fmt.Println(*set.Spec.Replicas, set.Spec.PodManagementPolicy, set.Spec.UpdateStrategy.Type)
	// Output: 1 OrderedReady RollingUpdate
}

func ExampleStatefulSetSpec() {
	// A type that is spelt out gets no settings: the server leaves them absent too.
	spec := statefulset.Spec{UpdateStrategy: statefulset.UpdateStrategy{Type: statefulset.RollingUpdate}}
	defaults.StatefulSetSpec(&spec)
	fmt.Println(*spec.RevisionHistoryLimit, spec.UpdateStrategy.RollingUpdate)
	// Output: 10 <nil>
}

func ExamplePodTemplate() {
	template := corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: []corev1.Container{{Image: "redis"}, {Image: "redis:8"}}}}
	defaults.PodTemplate(&template)
	for _, container := range template.Spec.Containers {
		fmt.Println(container.Image, container.ImagePullPolicy)
	}
	// Output:
	// redis Always
	// redis:8 IfNotPresent
}

func ExampleClaimTemplate() {
	var claim corev1.PersistentVolumeClaim
	defaults.ClaimTemplate(&claim)
	fmt.Println(*claim.Spec.VolumeMode, claim.Status.Phase)
	// Output: Filesystem Pending
}

func ExampleEndpoints() {
	e := &endpoints.Endpoints{Subsets: []endpoints.Subset{{Ports: []endpoints.Port{{Port: 80}}}}}
	defaults.Endpoints(e)
	fmt.Println(e.Subsets[0].Ports[0].Protocol)
	// Output: TCP
}

func ExampleFlowSchema() {
	var empty flowschema.FlowSchema
	defaults.FlowSchema(&empty)
	fmt.Println(empty.Spec.MatchingPrecedence)
	// Output: 1000
}
