package plugins

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// taintNewNode keeps pods off a node until a controller has seen it ready.
func taintNewNode(_ *Pass, node *corev1.Node) error {
	notReady := corev1.Taint{Key: corev1.TaintNodeNotReady, Effect: corev1.TaintEffectNoSchedule}
	if !slices.ContainsFunc(node.Spec.Taints, func(t corev1.Taint) bool { return t.MatchTaint(&notReady) }) {
		node.Spec.Taints = append(node.Spec.Taints, notReady)
	}
	return nil
}
