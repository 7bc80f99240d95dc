package daemonset

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/server/controllers/internal/plan"
)

const generationLabel = "pod-template-generation"

// newPod returns the set's pod, for no node yet. It tolerates the troubles of a node.
func (s *run) newPod() *corev1.Pod {
	pod := plan.NewPod(&s.Set.Spec.Template, s.Set, appsv1.SchemeGroupVersion.WithKind("DaemonSet"))
	metav1.SetMetaDataLabel(&pod.ObjectMeta, appsv1.DefaultDaemonSetUniqueLabelKey, s.Hash)
	if generation := s.Set.Annotations[appsv1.DeprecatedTemplateGeneration]; generation != "" {
		pod.Labels[generationLabel] = generation
	}
	tolerate(pod, corev1.TaintEffectNoExecute, corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable)
	tolerate(pod, corev1.TaintEffectNoSchedule, corev1.TaintNodeDiskPressure, corev1.TaintNodeMemoryPressure, corev1.TaintNodePIDPressure, corev1.TaintNodeUnschedulable)
	if pod.Spec.HostNetwork {
		tolerate(pod, corev1.TaintEffectNoSchedule, corev1.TaintNodeNetworkUnavailable)
	}
	return pod
}

func tolerate(pod *corev1.Pod, effect corev1.TaintEffect, keys ...string) {
	for _, key := range keys {
		always := corev1.Toleration{Key: key, Operator: corev1.TolerationOpExists, Effect: effect}
		if i := slices.IndexFunc(pod.Spec.Tolerations, func(t corev1.Toleration) bool { return t.MatchToleration(&always) }); i >= 0 {
			pod.Spec.Tolerations[i] = always
		} else {
			pod.Spec.Tolerations = append(pod.Spec.Tolerations, always)
		}
	}
}

// pinned replaces the pod's required node affinity with the name of one node.
func pinned(pod *corev1.Pod, node string) *corev1.Pod {
	rules.FillPointer(&pod.Spec.Affinity, corev1.Affinity{})
	rules.FillPointer(&pod.Spec.Affinity.NodeAffinity, corev1.NodeAffinity{})
	pod.Spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution = &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{{
		MatchFields: []corev1.NodeSelectorRequirement{{Key: metav1.ObjectNameField, Operator: corev1.NodeSelectorOpIn, Values: []string{node}}},
	}}}
	return pod
}

// targetOf returns the node that a pod is on or pinned to, or "".
func targetOf(pod *corev1.Pod) string {
	affinity := pod.Spec.Affinity
	if pod.Spec.NodeName != "" || affinity == nil || affinity.NodeAffinity == nil || affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution == nil {
		return pod.Spec.NodeName
	}
	for _, term := range affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms {
		for _, field := range term.MatchFields {
			if field.Key == metav1.ObjectNameField && field.Operator == corev1.NodeSelectorOpIn && len(field.Values) == 1 {
				return field.Values[0]
			}
		}
	}
	return ""
}

func (s *run) isUpdated(pod *corev1.Pod) bool {
	generation := s.Set.Annotations[appsv1.DeprecatedTemplateGeneration]
	return pod.Labels[appsv1.DefaultDaemonSetUniqueLabelKey] == s.Hash || generation != "" && pod.Labels[generationLabel] == generation
}
