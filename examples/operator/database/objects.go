package database

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"
)

const port = 5432

func (d *Database) labels() map[string]string {
	return map[string]string{"example.com/database": d.Name}
}

func (d *Database) childMeta() metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: d.Namespace, Name: d.Name}
}

func (d *Database) fillService(spec *corev1.ServiceSpec) {
	spec.ClusterIP, spec.Selector = corev1.ClusterIPNone, d.labels()
	spec.Ports = []corev1.ServicePort{{Name: "sql", Protocol: corev1.ProtocolTCP, Port: port, TargetPort: intstr.FromInt32(port)}}
}

// fillSet changes only the image and the replicas of a set that exists, so that the
// server's defaults stay and an unchanged Database causes no write.
func (d *Database) fillSet(spec *appsv1.StatefulSetSpec) {
	if spec.Selector == nil {
		*spec = d.newSetSpec()
	}
	spec.Replicas, spec.Template.Spec.Containers[0].Image = ptr.To(d.Spec.Replicas), d.Spec.Image
}

func (d *Database) newSetSpec() appsv1.StatefulSetSpec {
	return appsv1.StatefulSetSpec{
		ServiceName: d.Name,
		Selector:    &metav1.LabelSelector{MatchLabels: d.labels()},
		Template: corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: d.labels()},
			Spec: corev1.PodSpec{Containers: []corev1.Container{{
				Name:         "db",
				Ports:        []corev1.ContainerPort{{Name: "sql", ContainerPort: port}},
				VolumeMounts: []corev1.VolumeMount{{Name: "data", MountPath: "/data"}},
			}}},
		},
		VolumeClaimTemplates: []corev1.PersistentVolumeClaim{{
			ObjectMeta: metav1.ObjectMeta{Name: "data"},
			Spec: corev1.PersistentVolumeClaimSpec{
				AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
				Resources:   corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: d.Spec.Storage}},
			},
		}},
		// A replica that is scaled away loses its copy. The data outlives the Database itself.
		PersistentVolumeClaimRetentionPolicy: &appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy{
			WhenScaled:  appsv1.DeletePersistentVolumeClaimRetentionPolicyType,
			WhenDeleted: appsv1.RetainPersistentVolumeClaimRetentionPolicyType,
		},
	}
}
