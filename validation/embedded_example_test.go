package validation_test

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/validation"
)

func ExampleWithClaimTemplates() {
	data := corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Name: "data"}}
	template := corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: []corev1.Container{{
		Name: "db", Image: "postgres:17",
		VolumeMounts: []corev1.VolumeMount{{Name: "data", MountPath: "/data"}, {Name: "wal", MountPath: "/wal"}},
	}}}}
	for _, err := range validation.PodTemplate(&template, field.NewPath("spec", "pods"), validation.WithClaimTemplates(data)) {
		fmt.Println(err.Field, err.Type)
	}
	// Output: spec.pods.spec.containers[0].volumeMounts[1].name Not found
}

func ExamplePodTemplateWarnings() {
	template := corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: []corev1.Container{{
		Name: "db", Image: "postgres:17",
		ReadinessProbe: &corev1.Probe{ProbeHandler: corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromString("sql")}}},
	}}}}
	for _, w := range validation.PodTemplateWarnings(&template, field.NewPath("spec", "pods")) {
		fmt.Println(w.Field, w.Rule)
	}
	// Output: spec.pods.spec.containers[0].readinessProbe.tcpSocket.port unknown-port-name
}
