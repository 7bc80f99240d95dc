package differential

import (
	"maps"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberules/kuberules/internal/testing/jsontree"
	"github.com/kuberules/kuberules/internal/testing/recorded"
	"github.com/kuberules/kuberules/validation"
)

// TestPodTemplate holds PodTemplate's verdict to the server's on a pod made from the
// template, and on the template in a workload.
func TestPodTemplate(t *testing.T) {
	config, server, mutator := start(t)
	for seed := *firstSeed; seed < *firstSeed+uint64(*count); seed++ {
		set, ok := mutator.Request(seed).Object.(*appsv1.StatefulSet)
		if !ok {
			continue
		}
		template := set.Spec.Template.DeepCopy()
		template.Spec.RestartPolicy, template.Spec.ActiveDeadlineSeconds = "", nil // which a ReplicaSet restricts
		theirs, err := server.Ask(recorded.Create, jsontree.Text(podFrom(template)))
		if err == nil && theirs.Allowed {
			theirs, err = server.Ask(recorded.Create, jsontree.Text(replicaSetWith(template)))
		}
		if errs := validation.PodTemplate(template, nil, validation.For(config)); err == nil && theirs.Allowed != (len(errs) == 0) {
			t.Errorf("-seed=%d: the server's errors are %v, and ours %v, for\n%s", seed, theirs.Causes(), errs, jsontree.Text(template))
		}
	}
}

// podFrom makes a pod as a controller does, with the account that the
// ServiceAccount admission plugin would add.
func podFrom(template *corev1.PodTemplateSpec) *corev1.Pod {
	pod := &corev1.Pod{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}, Spec: template.Spec}
	pod.Name, pod.Namespace = "sample-0", recorded.Namespace
	pod.Labels, pod.Annotations, pod.Finalizers = template.Labels, template.Annotations, template.Finalizers
	if pod.Spec.ServiceAccountName+pod.Spec.DeprecatedServiceAccount == "" {
		pod.Spec.ServiceAccountName = "default"
	}
	return pod
}

func replicaSetWith(template *corev1.PodTemplateSpec) *appsv1.ReplicaSet {
	set := &appsv1.ReplicaSet{TypeMeta: metav1.TypeMeta{APIVersion: "apps/v1", Kind: "ReplicaSet"}}
	set.Name, set.Namespace = "sample", recorded.Namespace
	set.Spec.Selector = &metav1.LabelSelector{MatchLabels: map[string]string{"owner": "sample"}}
	set.Spec.Template = *template
	set.Spec.Template.Labels = maps.Clone(set.Spec.Selector.MatchLabels)
	return set
}
