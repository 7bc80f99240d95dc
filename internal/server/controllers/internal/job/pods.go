package job

import (
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/server/controllers/internal/plan"
	"github.com/kuberules/kuberules/internal/value/podstate"
)

// manage deletes or creates pods until as many run as the Job wants.
func (r *run) manage() {
	wanted := r.wantedPods()
	if r.suspended() {
		r.step.Wait("it is suspended")
	} else {
		r.step.Wait("%d of %d pods have succeeded, and %d are active", r.successes(), r.completions(), len(r.active))
	}
	if surplus := r.surplus(wanted); len(surplus) > 0 {
		for _, pod := range surplus[:min(len(surplus), plan.MaxBurst)] {
			if tracked(pod) { // or its end would count as a failure
				r.step.Write(plan.Update, plan.WithoutFinalizers(pod, batchv1.JobTrackingFinalizer), "its Job does not need it")
			}
			r.step.Write(plan.Delete, pod, "its Job does not need it")
		}
		return
	}

	missing := wanted - len(r.active)
	if r.waitsForTermination() {
		missing -= int(*r.job.Status.Terminating)
	}
	switch missing = min(missing, plan.MaxBurst); {
	case missing <= 0 || r.job.Spec.BackoffLimitPerIndex == nil && r.backsOff(r.failures):
	case r.indexed():
		r.createIndexed(missing)
	default:
		for range missing {
			r.step.Write(plan.Create, r.newPod(), "the Job has %d of %d active pods", len(r.active), wanted)
		}
	}
	if r.backingOff && len(r.step.Writes) == 0 && r.on.On(feature.BackoffCountsNoPods) {
		r.job.Status.Active = 0
	}
}

func (r *run) wantedPods() int {
	parallelism := int(ptr.Deref(r.job.Spec.Parallelism, 1))
	switch {
	case r.suspended():
		return 0
	case r.job.Spec.Completions != nil:
		return min(max(r.completions()-r.successes(), 0), parallelism)
	case r.successes() > 0:
		return len(r.active) // the queue is empty, and the others may finish their work
	}
	return parallelism
}

// surplus returns the pods beyond the wanted number, and any whose index is wrong or taken.
func (r *run) surplus(wanted int) []*corev1.Pod {
	sorted := plan.LeastValuableFirst(r.active, nil)
	var surplus []*corev1.Pod
	if r.indexed() {
		best := map[int]*corev1.Pod{}
		for _, pod := range sorted {
			if index, ok := r.indexOf(pod); ok {
				best[index] = pod
			}
		}
		isBest := func(pod *corev1.Pod) bool {
			index, _ := r.indexOf(pod)
			return best[index] == pod
		}
		surplus = plan.Filter(sorted, func(pod *corev1.Pod) bool { return !isBest(pod) })
		sorted = plan.Filter(sorted, isBest)
	}
	return append(surplus, plan.AllButLast(sorted, wanted)...)
}

// backsOff reports whether it is too soon after the failures for another pod.
func (r *run) backsOff(failures Failures) bool {
	end := failures.Last.Add(plan.Backoff(10*time.Second, 10*time.Minute, failures.Count))
	if failures.Count == 0 || !r.now.Before(end) {
		return false
	}
	r.backingOff = true
	r.step.WakeAt(end)
	r.step.Wait("after %d failures, its next pod is due at %s", failures.Count, end.UTC().Format(time.RFC3339))
	return true
}

func (r *run) newPod() *corev1.Pod {
	pod := plan.NewPod(&r.job.Spec.Template, r.job, batchv1.SchemeGroupVersion.WithKind("Job"))
	if !tracked(pod) {
		pod.Finalizers = append(pod.Finalizers, batchv1.JobTrackingFinalizer)
	}
	return pod
}

// endOf returns when a pod ended, by the best evidence that it has.
func endOf(pod *corev1.Pod) time.Time {
	var last time.Time
	for _, container := range pod.Status.ContainerStatuses {
		exit := container.State.Terminated
		if exit == nil || exit.FinishedAt.IsZero() {
			last = time.Time{}
			break
		}
		if exit.FinishedAt.After(last) {
			last = exit.FinishedAt.Time
		}
	}
	switch ready := podstate.Condition(pod, corev1.PodReady); {
	case !last.IsZero():
		return last
	case ready.Status == corev1.ConditionFalse && !ready.LastTransitionTime.IsZero():
		return ready.LastTransitionTime.Time
	case pod.DeletionTimestamp != nil:
		return pod.DeletionTimestamp.Add(-plan.Seconds(ptr.Deref(pod.DeletionGracePeriodSeconds, 0)))
	}
	return pod.CreationTimestamp.Time
}
