package job

import (
	"slices"
	"strconv"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/server/controllers/internal/plan"
	"github.com/kuberules/kuberules/internal/value/podstate"
)

func (r *run) indexed() bool {
	return ptr.Deref(r.job.Spec.CompletionMode, "") == batchv1.IndexedCompletion
}

// indexOf returns a pod's index, and whether the Job has it.
func (r *run) indexOf(pod *corev1.Pod) (int, bool) {
	index, err := strconv.Atoi(pod.Annotations[batchv1.JobCompletionIndexAnnotation])
	return index, err == nil && index >= 0 && index < r.completions()
}

// noteIndexes adds the indexes that have newly succeeded, or failed for good, to the status.
func (r *run) noteIndexes() {
	if !r.indexed() {
		return
	}
	status, limit := &r.job.Status, r.job.Spec.BackoffLimitPerIndex
	r.succeeded = parseIndexes(status.CompletedIndexes, r.completions())
	r.failed = parseIndexes(ptr.Deref(status.FailedIndexes, ""), r.completions())
	for _, pod := range plan.Filter(r.pods, tracked) {
		switch index, ok := r.indexOf(pod); {
		case !ok || r.succeeded.has(index) || r.failed.has(index):
		case pod.Status.Phase == corev1.PodSucceeded:
			r.succeeded.add(index, index)
		case limit == nil || !r.hasFailed(pod) || !r.counts(pod):
		case r.actionFor(pod) == batchv1.PodFailurePolicyActionFailIndex || annotatedCount(pod, batchv1.JobIndexFailureCountAnnotation) >= int(*limit):
			r.failed.add(index, index)
		}
	}
	status.CompletedIndexes, status.Succeeded = r.succeeded.String(), int32(r.succeeded.count())
	if limit != nil {
		status.FailedIndexes = ptr.To(r.failed.String())
	}
}

func annotatedCount(pod *corev1.Pod, annotation string) int {
	n, _ := strconv.Atoi(pod.Annotations[annotation])
	return max(n, 0)
}

func earlierFailures(pod *corev1.Pod) int {
	return annotatedCount(pod, batchv1.JobIndexFailureCountAnnotation) + annotatedCount(pod, batchv1.JobIndexIgnoredFailureCountAnnotation)
}

// awaitsReplacement reports whether a failed pod must stay, since it alone knows how often its index has failed.
func (r *run) awaitsReplacement(failed *corev1.Pod) bool {
	index, ok := r.indexOf(failed)
	if r.job.Spec.BackoffLimitPerIndex == nil || r.job.DeletionTimestamp != nil || !ok || r.succeeded.has(index) || r.failed.has(index) {
		return false
	}
	return !slices.ContainsFunc(r.pods, func(other *corev1.Pod) bool {
		same, _ := r.indexOf(other)
		return same == index && (podstate.Active(other) || earlierFailures(other) > earlierFailures(failed))
	})
}

// createIndexed creates pods for the lowest indexes that need one.
func (r *run) createIndexed(missing int) {
	busy, lastFailed := map[int]bool{}, map[int]*corev1.Pod{}
	for _, pod := range r.pods {
		switch index, ok := r.indexOf(pod); {
		case !ok:
		case podstate.Active(pod) || podstate.Terminating(pod) && r.waitsForTermination():
			busy[index] = true
		case tracked(pod) && r.hasFailed(pod):
			lastFailed[index] = pod
		}
	}
	for index := 0; index < r.completions() && missing > 0; index++ {
		if next := r.failed.nextAbsent(r.succeeded.nextAbsent(index)); next > index || busy[index] {
			index = max(index, next-1)
			continue
		}
		missing--
		if pod := r.newIndexedPod(index); r.job.Spec.BackoffLimitPerIndex == nil || r.carryFailures(pod, lastFailed[index]) {
			r.step.Write(plan.Create, pod, "for the index %d", index)
		}
	}
}

// carryFailures notes on a pod how often its index has failed, and reports whether it may start yet.
func (r *run) carryFailures(pod, last *corev1.Pod) bool {
	if last == nil {
		pod.Annotations[batchv1.JobIndexFailureCountAnnotation] = "0"
		return true
	}
	failures, ignored := annotatedCount(last, batchv1.JobIndexFailureCountAnnotation), annotatedCount(last, batchv1.JobIndexIgnoredFailureCountAnnotation)
	if r.counts(last) {
		failures++
	} else {
		ignored++
	}
	pod.Annotations[batchv1.JobIndexFailureCountAnnotation] = strconv.Itoa(failures)
	if ignored > 0 {
		pod.Annotations[batchv1.JobIndexIgnoredFailureCountAnnotation] = strconv.Itoa(ignored)
	}
	return !r.backsOff(Failures{failures + ignored, endOf(last)})
}

func (r *run) newIndexedPod(index int) *corev1.Pod {
	const (
		key           = batchv1.JobCompletionIndexAnnotation
		variable      = "JOB_COMPLETION_INDEX"
		longestPrefix = 58 // of a generated name
	)
	pod, text := r.newPod(), strconv.Itoa(index)
	metav1.SetMetaDataAnnotation(&pod.ObjectMeta, key, text)
	metav1.SetMetaDataLabel(&pod.ObjectMeta, key, text)
	pod.Spec.Hostname = r.job.Name + "-" + text
	pod.GenerateName = r.job.Name[:min(len(r.job.Name), longestPrefix-len(text)-2)] + "-" + text + "-"
	for _, containers := range [][]corev1.Container{pod.Spec.InitContainers, pod.Spec.Containers} {
		for i := range containers {
			if c := &containers[i]; !slices.ContainsFunc(c.Env, func(v corev1.EnvVar) bool { return v.Name == variable }) {
				source := &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.labels['" + key + "']"}}
				c.Env = append(c.Env, corev1.EnvVar{Name: variable, ValueFrom: source})
			}
		}
	}
	return pod
}
