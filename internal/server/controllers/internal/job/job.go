// Package job makes the decisions of the Job controller, and of the one that deletes finished Jobs.
//
// A pod that has ended is counted in three writes, so that none is lost or counted twice: its
// uid goes into status.uncountedTerminatedPods, its finalizer is removed, and the uid makes
// way for a higher count.
package job

import (
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/server/controllers/internal/plan"
	"github.com/kuberules/kuberules/internal/value/podstate"
	"github.com/kuberules/kuberules/internal/value/quantity"
)

// Failures are those since a Job's last success. They outlast their pods, so the caller keeps them.
type Failures struct {
	Count int
	Last  time.Time
}

// run is one decision. job is a copy, whose status it changes.
type run struct {
	on   *feature.Set
	job  *batchv1.Job
	now  time.Time
	pods []*corev1.Pod
	// active is part of pods, and so is released: those that are to lose their finalizer.
	active, released []*corev1.Pod
	// succeeded and failed are the indexes that have ended.
	succeeded, failed indexes
	failures          Failures
	backingOff        bool
	step              plan.Step
}

// Managed reports whether a Job is this controller's, and has not finished.
func Managed(job *batchv1.Job) bool {
	return ptr.Deref(job.Spec.ManagedBy, batchv1.JobControllerName) == batchv1.JobControllerName && Outcome(job) == nil
}

// Outcome returns a Job's condition Complete or Failed, or nil if neither is true.
func Outcome(job *batchv1.Job) *batchv1.JobCondition {
	return trueCondition(job, batchv1.JobComplete, batchv1.JobFailed)
}

func trueCondition(job *batchv1.Job, names ...batchv1.JobConditionType) *batchv1.JobCondition {
	for i := range job.Status.Conditions {
		if c := &job.Status.Conditions[i]; c.Status == corev1.ConditionTrue && slices.Contains(names, c.Type) {
			return c
		}
	}
	return nil
}

// Plan returns the next step for a [Managed] Job. It starts with the write of the status, if
// there is one. Once that is stored, the returned failures replace the given ones.
func Plan(on *feature.Set, stored *batchv1.Job, pods []*corev1.Pod, failures Failures, now time.Time) (plan.Step, Failures) {
	job := *stored
	job.Status = *stored.Status.DeepCopy()
	r := &run{on: on, job: &job, now: now, pods: pods, active: plan.Filter(pods, podstate.Active), failures: failures}
	r.noteSuspension()
	r.countReleased()
	r.noteEnded()
	verdict := r.judge()
	if verdict != nil {
		r.abandonActive(verdict)
	}
	r.countPods()
	r.conclude(verdict)
	if verdict == nil && job.DeletionTimestamp == nil {
		r.manage()
	}
	managing := r.step.Writes
	r.step.Writes = nil

	if !quantity.DeepEqual(&job.Status, &stored.Status) {
		r.step.Write(plan.UpdateStatus, &job, "active %d, succeeded %d, failed %d", job.Status.Active, job.Status.Succeeded, job.Status.Failed)
	}
	for _, pod := range r.released {
		r.step.Write(plan.Update, plan.WithoutFinalizers(pod, batchv1.JobTrackingFinalizer), "its Job has counted it")
	}
	if verdict != nil {
		for _, pod := range r.active {
			r.step.Write(plan.Delete, pod, "its Job has ended: %s", verdict.Reason)
		}
	}
	r.step.Writes = append(r.step.Writes, managing...)
	return r.step, r.failures
}

func (r *run) suspended() bool { return ptr.Deref(r.job.Spec.Suspend, false) }

// noteSuspension starts the clock of the Job, and does so again when it is resumed.
func (r *run) noteSuspension() {
	status, start := &r.job.Status, ptr.To(plan.Stamp(r.now))
	switch wasSuspended := trueCondition(r.job, batchv1.JobSuspended) != nil; {
	case r.job.DeletionTimestamp != nil || trueCondition(r.job, batchv1.JobFailureTarget, batchv1.JobSuccessCriteriaMet) != nil:
	case r.suspended() && !wasSuspended:
		r.setCondition(batchv1.JobSuspended, corev1.ConditionTrue, "JobSuspended", "spec.suspend is true")
		if r.on.On(feature.MutableSchedulingDirectivesForSuspendedJobs) {
			status.StartTime = nil
		}
	case !r.suspended() && wasSuspended:
		r.setCondition(batchv1.JobSuspended, corev1.ConditionFalse, "JobResumed", "spec.suspend is false again")
		status.StartTime = start
	}
	if status.StartTime == nil && !r.suspended() {
		status.StartTime = start
	}
}

func tracked(pod *corev1.Pod) bool {
	return slices.Contains(pod.Finalizers, batchv1.JobTrackingFinalizer)
}

// countReleased moves the pods that have lost their finalizer from the lists to the counts.
func (r *run) countReleased() {
	status, held := &r.job.Status, map[types.UID]bool{}
	for _, pod := range r.pods {
		held[pod.UID] = tracked(pod)
	}
	move := func(uids *[]types.UID, count *int32) {
		kept := plan.Filter(*uids, func(uid types.UID) bool { return held[uid] })
		*uids, *count = kept, *count+int32(len(*uids)-len(kept))
	}
	rules.FillPointer(&status.UncountedTerminatedPods, batchv1.UncountedTerminatedPods{})
	move(&status.UncountedTerminatedPods.Succeeded, &status.Succeeded)
	move(&status.UncountedTerminatedPods.Failed, &status.Failed)
}

// waitsForTermination reports whether a deleted pod is replaced only once it has ended.
func (r *run) waitsForTermination() bool {
	return r.job.Spec.PodFailurePolicy != nil || ptr.Deref(r.job.Spec.PodReplacementPolicy, "") == batchv1.Failed
}

func (r *run) hasFailed(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodFailed || podstate.Terminating(pod) && !r.waitsForTermination()
}

// noteEnded puts the pods that have newly ended into the status.
func (r *run) noteEnded() {
	r.noteIndexes()
	uncounted := r.job.Status.UncountedTerminatedPods
	ended := plan.Filter(r.pods, func(pod *corev1.Pod) bool { return tracked(pod) && (podstate.Finished(pod) || r.hasFailed(pod)) })
	slices.SortStableFunc(ended, func(a, b *corev1.Pod) int { return endOf(a).Compare(endOf(b)) })
	for _, pod := range ended {
		switch {
		case slices.Contains(uncounted.Succeeded, pod.UID) || slices.Contains(uncounted.Failed, pod.UID):
		case pod.Status.Phase == corev1.PodSucceeded:
			if r.failures = (Failures{}); !r.indexed() {
				uncounted.Succeeded = append(uncounted.Succeeded, pod.UID)
			}
		case r.awaitsReplacement(pod):
			continue
		default:
			r.failures = Failures{r.failures.Count + 1, endOf(pod)}
			r.noteFailed(pod)
		}
		r.released = append(r.released, pod)
	}
}

func (r *run) noteFailed(pod *corev1.Pod) {
	if r.counts(pod) {
		uncounted := r.job.Status.UncountedTerminatedPods
		uncounted.Failed = append(uncounted.Failed, pod.UID)
	}
}

// counts reports whether the failure of a pod counts towards the backoffLimit.
func (r *run) counts(pod *corev1.Pod) bool {
	_, hasIndex := r.indexOf(pod)
	return r.actionFor(pod) != batchv1.PodFailurePolicyActionIgnore && (hasIndex || !r.indexed())
}

// abandonActive lets go of all other pods of a Job that has ended. They count as failed if it has failed.
func (r *run) abandonActive(verdict *batchv1.JobCondition) {
	for _, pod := range plan.Filter(r.pods, tracked) {
		if slices.Contains(r.released, pod) {
			continue
		}
		r.released = append(r.released, pod)
		if (verdict.Type == batchv1.JobFailureTarget || r.hasFailed(pod)) && !slices.Contains(r.job.Status.UncountedTerminatedPods.Failed, pod.UID) {
			r.noteFailed(pod)
		}
	}
}

func (r *run) countPods() {
	status := &r.job.Status
	status.Active, status.Ready = int32(len(r.active)), ptr.To(plan.Count(r.active, podstate.Ready))
	status.Terminating = ptr.To(plan.Count(r.pods, podstate.Terminating))
}

// conclude adds the final condition once no pod runs, and all are counted.
func (r *run) conclude(verdict *batchv1.JobCondition) {
	status := &r.job.Status
	switch uncounted := status.UncountedTerminatedPods; {
	case verdict == nil:
	case status.Active > 0 || *status.Terminating > 0 || len(uncounted.Succeeded)+len(uncounted.Failed) > 0:
		r.step.Wait("it has ended as %s, and waits for %d pods to stop", verdict.Reason, status.Active+*status.Terminating)
	case verdict.Type == batchv1.JobFailureTarget:
		r.setCondition(batchv1.JobFailed, corev1.ConditionTrue, verdict.Reason, verdict.Message)
	default:
		r.setCondition(batchv1.JobComplete, corev1.ConditionTrue, verdict.Reason, verdict.Message)
		status.CompletionTime = ptr.To(plan.Stamp(r.now))
	}
}

func (r *run) setCondition(name batchv1.JobConditionType, status corev1.ConditionStatus, reason, message string) *batchv1.JobCondition {
	now := plan.Stamp(r.now)
	next := batchv1.JobCondition{Type: name, Status: status, Reason: reason, Message: message, LastProbeTime: now, LastTransitionTime: now}
	*podstate.FindOrAdd(&r.job.Status.Conditions, func(c batchv1.JobCondition) bool { return c.Type == name }) = next
	return &next
}

// Release takes the finalizer off a pod that no Job will count. owner is its Job, or nil.
func Release(pod *corev1.Pod, owner *batchv1.Job) (step plan.Step) {
	if tracked(pod) && (owner == nil || Outcome(owner) != nil || Managed(owner) && owner.DeletionTimestamp != nil && pod.DeletionTimestamp != nil) {
		step.Write(plan.Update, plan.WithoutFinalizers(pod, batchv1.JobTrackingFinalizer), "no Job waits to count it")
	}
	return step
}

// Expire deletes a Job once its ttlSecondsAfterFinished are over.
func Expire(job *batchv1.Job, now time.Time) (step plan.Step) {
	outcome, ttl := Outcome(job), job.Spec.TTLSecondsAfterFinished
	if outcome == nil || outcome.LastTransitionTime.IsZero() || ttl == nil || job.DeletionTimestamp != nil {
		return step
	}
	if end := outcome.LastTransitionTime.Add(plan.Seconds(*ttl)); now.Before(end) {
		step.WakeAt(end)
	} else {
		step.Delete(job, metav1.DeletePropagationForeground, "its ttlSecondsAfterFinished are over")
	}
	return step
}
