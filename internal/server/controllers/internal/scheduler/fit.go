package scheduler

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
)

// Selects reports whether a pod's nodeName, nodeSelector and required node affinity allow a node.
func Selects(pod *corev1.Pod, node *corev1.Node) bool {
	matches, _ := nodeaffinity.GetRequiredNodeAffinity(pod).Match(node) // a term that cannot be read matches nothing
	return matches && (pod.Spec.NodeName == "" || pod.Spec.NodeName == node.Name)
}

// HasUntoleratedTaint reports whether one of the taints has one of the effects, and the pod does not tolerate it.
func HasUntoleratedTaint(pod *corev1.Pod, taints []corev1.Taint, effects ...corev1.TaintEffect) bool {
	return slices.ContainsFunc(taints, func(taint corev1.Taint) bool {
		return slices.Contains(effects, taint.Effect) && !slices.ContainsFunc(pod.Spec.Tolerations, func(t corev1.Toleration) bool { return tolerates(t, taint) })
	})
}

// tolerates stands for Toleration.ToleratesTaint, whose signature depends on the version of k8s.io/api.
func tolerates(t corev1.Toleration, taint corev1.Taint) bool {
	equal := (t.Operator == "" || t.Operator == corev1.TolerationOpEqual) && t.Value == taint.Value
	return (t.Effect == "" || t.Effect == taint.Effect) && (t.Key == "" || t.Key == taint.Key) && (equal || t.Operator == corev1.TolerationOpExists)
}
