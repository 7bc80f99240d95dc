// Package podstate reads the phase, the conditions and the references of a pod, for the rules, the plugins and the controllers alike.
package podstate

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

// Finished reports whether a pod has succeeded or failed.
func Finished(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}

// Active reports whether a pod has neither finished nor been deleted.
func Active(pod *corev1.Pod) bool { return !Finished(pod) && pod.DeletionTimestamp == nil }

// Terminating reports whether a pod has been deleted, and has not finished yet.
func Terminating(pod *corev1.Pod) bool { return !Finished(pod) && pod.DeletionTimestamp != nil }

// Ready reports whether a pod's Ready condition is true.
func Ready(pod *corev1.Pod) bool {
	return Condition(pod, corev1.PodReady).Status == corev1.ConditionTrue
}

// Condition returns a pod's condition, or the zero value.
func Condition(pod *corev1.Pod, name corev1.PodConditionType) corev1.PodCondition {
	for _, condition := range pod.Status.Conditions {
		if condition.Type == name {
			return condition
		}
	}
	return corev1.PodCondition{}
}

// SetCondition adds or replaces a condition. Its lastTransitionTime becomes now only if its status changes.
func SetCondition(status *corev1.PodStatus, condition corev1.PodCondition, now metav1.Time) {
	stored := FindOrAdd(&status.Conditions, func(c corev1.PodCondition) bool { return c.Type == condition.Type })
	if condition.LastTransitionTime = now; stored.Status == condition.Status {
		condition.LastTransitionTime = stored.LastTransitionTime
	}
	*stored = condition
}

// FindOrAdd returns the first match in a list of a status, such as the condition of one type.
// If there is none, it appends a zero value for the caller to fill in.
func FindOrAdd[T any](list *[]T, matches func(T) bool) *T {
	i := slices.IndexFunc(*list, matches)
	if i < 0 {
		i, *list = len(*list), append(*list, *new(T))
	}
	return &(*list)[i]
}

// IsMirror reports whether a pod stands for a static pod, which a kubelet reads from a file.
func IsMirror(pod *corev1.Pod) bool {
	_, mirror := pod.Annotations[corev1.MirrorPodAnnotationKey]
	return mirror
}

// IsSidecar reports whether an init container runs for as long as its pod.
func IsSidecar(container *corev1.Container) bool {
	return ptr.Deref(container.RestartPolicy, "") == corev1.ContainerRestartPolicyAlways
}
