package plugins

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/value/quantity"
)

// addDefaultTolerations lets a pod stay on a failed node for five minutes, unless it says otherwise.
func addDefaultTolerations(_ *Pass, pod, _ *corev1.Pod) error {
	for _, key := range []string{corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable} {
		decides := func(t corev1.Toleration) bool {
			return (t.Key == key || t.Key == "") && (t.Effect == corev1.TaintEffectNoExecute || t.Effect == "")
		}
		if !slices.ContainsFunc(pod.Spec.Tolerations, decides) {
			pod.Spec.Tolerations = append(pod.Spec.Tolerations, corev1.Toleration{
				Key: key, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute, TolerationSeconds: ptr.To[int64](300),
			})
		}
	}
	return nil
}

// withoutRedundant drops each toleration that another covers. Of equal ones it keeps the first.
func withoutRedundant(all []corev1.Toleration) (kept []corev1.Toleration) {
	for i, t := range all {
		covering := func(other corev1.Toleration) bool { return covers(other, t) }
		wider := func(other corev1.Toleration) bool { return covering(other) && !quantity.DeepEqual(other, t) }
		if !slices.ContainsFunc(kept, covering) && !slices.ContainsFunc(all[i+1:], wider) {
			kept = append(kept, *t.DeepCopy())
		}
	}
	return kept
}

// covers reports whether wide tolerates all that narrow does, for as long.
func covers(wide, narrow corev1.Toleration) bool {
	exists := wide.Operator == corev1.TolerationOpExists
	equal := wide.Operator == corev1.TolerationOpEqual || wide.Operator == ""
	unlimited := wide.Effect != corev1.TaintEffectNoExecute || wide.TolerationSeconds == nil

	key := wide.Key == narrow.Key || wide.Key == "" && exists
	value := exists || equal && narrow.Operator == corev1.TolerationOpEqual && wide.Value == narrow.Value
	effect := wide.Effect == narrow.Effect || wide.Effect == ""
	time := unlimited || narrow.TolerationSeconds != nil && *narrow.TolerationSeconds <= *wide.TolerationSeconds
	return key && effect && (value && time || quantity.DeepEqual(wide, narrow))
}
