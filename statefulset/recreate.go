package statefulset

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// clearOutdated is the first half of a [Recreate], and reports whether that is under way.
// Until the last outdated pod has gone, the controller does nothing else: it does not
// even hand the claims of a surplus one to the pod, so those stay.
func (p *pass) clearOutdated() (found bool) {
	for _, pod := range slices.Backward(slices.Concat(p.duplicates, p.pods)) {
		switch {
		case !p.outdated(pod):
			continue
		case pod.Terminating:
			p.wait(pod.Name, waitForRecreate)
		default:
			p.delete(pod, becauseOutdated)
		}
		found = true
	}
	return found
}

// noteRecreate keeps the condition [Progressing], which appears with the first update.
func (s *state) noteRecreate(status *Status, complete bool) {
	i := slices.IndexFunc(status.Conditions, func(c Condition) bool { return c.Type == Progressing })
	begun := i >= 0 && status.Conditions[i].Status == corev1.ConditionTrue
	if !begun && s.current == s.update && !slices.ContainsFunc(s.pods, s.outdated) {
		return
	}
	condition := Condition{Progressing, corev1.ConditionTrue, metav1.NewTime(s.now), "RecreateInProgress", "all pods are being replaced"}
	if complete {
		condition.Status, condition.Reason, condition.Message = corev1.ConditionFalse, "RecreateCompleted", "all pods are updated and ready"
	}
	switch {
	case i < 0:
		status.Conditions = append(status.Conditions, condition)
	case status.Conditions[i].Status != condition.Status:
		status.Conditions[i] = condition
	}
}
