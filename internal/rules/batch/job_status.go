package batch

import (
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/value/quantity"
)

// outcome is which of the conditions that end a Job are true.
type outcome struct {
	complete, failed bool
	// succeeding and failing announce the other two.
	succeeding, failing bool
}

func outcomeOf(status *batchv1.JobStatus) outcome {
	return outcome{
		complete: isTrue(status, batchv1.JobComplete), failed: isTrue(status, batchv1.JobFailed),
		succeeding: isTrue(status, batchv1.JobSuccessCriteriaMet), failing: isTrue(status, batchv1.JobFailureTarget),
	}
}

func isTrue(status *batchv1.JobStatus, condition batchv1.JobConditionType) bool {
	return hasCondition(status, condition, corev1.ConditionTrue)
}

func hasCondition(status *batchv1.JobStatus, condition batchv1.JobConditionType, value corev1.ConditionStatus) bool {
	return slices.ContainsFunc(status.Conditions, func(c batchv1.JobCondition) bool { return c.Type == condition && c.Status == value })
}

func (o outcome) finished() bool { return o.complete || o.failed }

// statusUpdate is a Job's new status beside its old one. Most rules hold only where
// a field that they read has changed, so that a Job with a wrong status can still end.
type statusUpdate struct {
	*report.Collector
	spec        *batchv1.JobSpec
	status, old *batchv1.JobStatus
	now, was    outcome
}

func validateJobStatus(c *report.Collector, job, old *batchv1.Job) {
	u := statusUpdate{c, &job.Spec, &job.Status, &old.Status, outcomeOf(&job.Status), outcomeOf(&old.Status)}
	p := report.Root("status")
	u.counts(p)
	u.success(p.Child("conditions"))
	// Since other controllers may manage a Job, the server requires them to write the status as its own does.
	if c.On(feature.JobManagedBy) {
		u.conditions(p.Child("conditions"))
		u.progress(p)
		u.startTime(p.Child("startTime"))
		u.completionTime(p.Child("completionTime"))
		u.unfinishedPods(p)
		u.indexLists(p)
	}
}

func (u *statusUpdate) counts(p *report.Path) {
	u.NotNegative(p.Child("active"), int64(u.status.Active))
	u.NotNegative(p.Child("succeeded"), int64(u.status.Succeeded))
	u.NotNegative(p.Child("failed"), int64(u.status.Failed))
	rules.NilOrNotNegative(u.Collector, p.Child("ready"), u.status.Ready)
	rules.NilOrNotNegative(u.Collector, p.Child("terminating"), u.status.Terminating)
	if uncounted := u.status.UncountedTerminatedPods; uncounted != nil {
		seen := map[types.UID]bool{}
		u.distinctPods(p.Child("uncountedTerminatedPods").Child("succeeded"), uncounted.Succeeded, seen)
		u.distinctPods(p.Child("uncountedTerminatedPods").Child("failed"), uncounted.Failed, seen)
	}
}

func (u *statusUpdate) distinctPods(p *report.Path, uids []types.UID, seen map[types.UID]bool) {
	for i, uid := range uids {
		if uid == "" {
			u.Invalid(p.Index(i), "", "give a pod's uid")
		} else if seen[uid] {
			u.Duplicate(p.Index(i), string(uid), "list each pod once")
		}
		seen[uid] = true
	}
}

func (u *statusUpdate) refuseIf(broken bool, p *report.Path, message string) {
	if broken {
		u.Invalid(p, field.OmitValueType{}, "%s", message)
	}
}

func (u *statusUpdate) success(p *report.Path) {
	now, was, hasPolicy := u.now, u.was, u.spec.SuccessPolicy != nil
	anyJob := u.On(feature.JobManagedBy) || u.On(feature.JobPodReplacementPolicy) || was.succeeding
	u.refuseIf(now.succeeding && !hasPolicy && !anyJob, p, "only a Job with a successPolicy has SuccessCriteriaMet: remove it")
	u.refuseIf(now.succeeding && (now.failed || now.failing), p, "SuccessCriteriaMet contradicts Failed and FailureTarget: keep one")
	u.refuseIf(now.complete && hasPolicy && !now.succeeding, p, "a Job with a successPolicy is Complete only with SuccessCriteriaMet: add it")
	u.refuseIf(was.succeeding && !now.succeeding, p, "SuccessCriteriaMet is final: keep it")
	u.refuseIf(was.complete && !was.succeeding && now.succeeding, p, "SuccessCriteriaMet cannot follow Complete: remove it")
}

func (u *statusUpdate) conditions(p *report.Path) {
	now, was := u.now, u.was
	u.refuseIf(now.complete && now.failed && (!was.complete || !was.failed), p, "Complete contradicts Failed: keep one")
	u.refuseIf(now.complete && now.failing && (!was.complete || !was.failing), p, "Complete contradicts FailureTarget: keep one")
	// The server asks this again when failedIndexes change.
	u.refuseIf(now.failed && !now.failing && (!was.failed || !ptr.Equal(u.status.FailedIndexes, u.old.FailedIndexes)), p, "a Job is Failed only with FailureTarget: add it")
	u.refuseIf(now.complete && !now.succeeding && (!was.complete || was.succeeding), p, "a Job is Complete only with SuccessCriteriaMet: add it")
	u.refuseIf((was.complete && !now.complete) || (was.failed && !now.failed) || (was.failing && !now.failing), p,
		"Complete, Failed and FailureTarget are final: keep those that were true")
}

func (u *statusUpdate) progress(p *report.Path) {
	status, old := u.status, u.old
	if status.Failed < old.Failed {
		u.Invalid(p.Child("failed"), status.Failed, "this count cannot fall: use %d or more", old.Failed)
	}
	canShrink := indexed(u.spec) && ptr.Equal(u.spec.Completions, u.spec.Parallelism)
	if status.Succeeded < old.Succeeded && !canShrink {
		u.Invalid(p.Child("succeeded"), status.Succeeded, "this count cannot fall: use %d or more", old.Succeeded)
	}
	if ready := status.Ready; ready != nil && *ready > status.Active && (!ptr.Equal(ready, old.Ready) || status.Active != old.Active) {
		u.Invalid(p.Child("ready"), *ready, "a ready pod is active too: use at most active, %d", status.Active)
	}
}

func (u *statusUpdate) startTime(p *report.Path) {
	start, was, suspended := u.status.StartTime, u.old.StartTime, *u.spec.Suspend
	resumed := u.On(feature.ResumedJobRestarts) && isTrue(u.old, batchv1.JobSuspended) && hasCondition(u.status, batchv1.JobSuspended, corev1.ConditionFalse)
	if was != nil && !start.Equal(was) && !suspended && !resumed {
		kind := field.ErrorTypeRequired
		if u.On(feature.JobStartTimeInvalid) {
			kind = field.ErrorTypeInvalid
		}
		u.Error(kind, p, field.OmitValueType{}, "this changes only while the Job is suspended: keep %s", was.UTC().Format(time.RFC3339))
	}
	neverRan := u.On(feature.EmptyJobNeedsNoStart) && suspended && ptr.Deref(u.spec.Completions, 1) == 0
	if start == nil && u.now.finished() && (was != nil || !u.was.finished()) && !neverRan {
		u.Required(p, "give the time at which the finished Job started")
	}
}

func (u *statusUpdate) completionTime(p *report.Path) {
	start, end, was := u.status.StartTime, u.status.CompletionTime, u.old.CompletionTime
	changed := !end.Equal(was)
	if changed || u.now.complete != u.was.complete {
		u.refuseIf(end != nil && !u.now.complete, p, "only a Job that is Complete has this: remove it")
		if end == nil && u.now.complete {
			u.Required(p, "give the time at which the Job became Complete")
		}
	}
	u.refuseIf((changed || !start.Equal(u.old.StartTime)) && end.Before(start), p, "a Job cannot end before its startTime: correct one of the two")
	if changed && end != nil && was != nil {
		u.Invalid(p, field.OmitValueType{}, "cannot change once it is set: keep %s", was.UTC().Format(time.RFC3339))
	}
}

// unfinishedPods refuses the pods that a finished Job still counts.
func (u *statusUpdate) unfinishedPods(p *report.Path) {
	if !u.now.finished() {
		return
	}
	const message = "a finished Job has no such pods: count them as succeeded or failed first"
	status, old, justNow := u.status, u.old, !u.was.finished()
	u.refuseIf(status.Active > 0 && (justNow || status.Active != old.Active), p.Child("active"), message)
	u.refuseIf(ptr.Deref(status.Terminating, 0) > 0 && (justNow || !ptr.Equal(status.Terminating, old.Terminating)), p.Child("terminating"), message)
	if uncounted := status.UncountedTerminatedPods; uncounted != nil && len(uncounted.Succeeded)+len(uncounted.Failed) > 0 {
		u.refuseIf(justNow || !quantity.DeepEqual(uncounted, old.UncountedTerminatedPods), p.Child("uncountedTerminatedPods"), message)
	}
}

func (u *statusUpdate) indexLists(p *report.Path) {
	completed, failed, completions := u.status.CompletedIndexes, u.status.FailedIndexes, u.spec.Completions
	newCompleted, newFailed := completed != u.old.CompletedIndexes, !ptr.Equal(failed, u.old.FailedIndexes)
	u.refuseIf(newCompleted && completed != "" && !indexed(u.spec), p.Child("completedIndexes"), "only an indexed Job has these: remove them")
	u.refuseIf(newFailed && failed != nil && u.spec.BackoffLimitPerIndex == nil, p.Child("failedIndexes"), "only a Job with a backoffLimitPerIndex has these: remove them")
	if completions == nil {
		return
	}
	if newCompleted {
		indexes(u.Collector, p.Child("completedIndexes"), completed, *completions)
	}
	if newFailed && failed != nil && u.spec.BackoffLimitPerIndex != nil {
		indexes(u.Collector, p.Child("failedIndexes"), *failed, *completions)
	}
	if failed != nil && (newCompleted || newFailed) {
		if index, found := sharedIndex(completed, *failed, *completions); found {
			u.Invalid(p.Child("failedIndexes"), *failed, "index %d is in completedIndexes too: remove it from one", index)
		}
	}
}
