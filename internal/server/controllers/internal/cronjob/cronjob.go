// Package cronjob makes the decisions of the CronJob controller.
package cronjob

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/server/controllers/internal/job"
	"github.com/kuberules/kuberules/internal/server/controllers/internal/plan"
	"github.com/kuberules/kuberules/internal/value/quantity"
)

// Plan deletes the Jobs beyond the history limits, and starts the one that is due.
func Plan(cron *batchv1.CronJob, jobs []*batchv1.Job, now time.Time) (step plan.Step) {
	trim(&step, jobs, batchv1.JobComplete, cron.Spec.SuccessfulJobsHistoryLimit)
	trim(&step, jobs, batchv1.JobFailed, cron.Spec.FailedJobsHistoryLimit)
	if cron.DeletionTimestamp != nil || ptr.Deref(cron.Spec.Suspend, false) {
		return step
	}
	schedule, err := scheduleOf(&cron.Spec)
	if err != nil {
		step.Wait("its schedule cannot be read: %v", err)
		return step
	}
	step.WakeAt(schedule.Next(now))

	since := ptr.Deref(cron.Status.LastScheduleTime, cron.CreationTimestamp).Time
	if seconds := cron.Spec.StartingDeadlineSeconds; seconds != nil && since.Before(now.Add(-plan.Seconds(*seconds))) {
		since = now.Add(-plan.Seconds(*seconds))
	}
	due := schedule.latest(since, now)
	name := fmt.Sprintf("%s-%d", cron.Name, due.Unix()/60)
	if due.IsZero() || slices.ContainsFunc(jobs, func(j *batchv1.Job) bool { return j.Name == name }) {
		return step
	}
	for _, running := range plan.Filter(jobs, func(j *batchv1.Job) bool { return isActive(cron, j) }) {
		switch cron.Spec.ConcurrencyPolicy {
		case batchv1.ForbidConcurrent:
			step.Wait("a run is due, and concurrencyPolicy forbids it while the Job %s runs", running.Name)
			return step
		case batchv1.ReplaceConcurrent:
			step.Delete(running, metav1.DeletePropagationBackground, "the next run replaces it")
		case batchv1.AllowConcurrent:
		}
	}
	step.Write(plan.Create, newJob(cron, name, due), "it is due at %s", due.Format(time.RFC3339))
	return step
}

func newJob(cron *batchv1.CronJob, name string, due time.Time) *batchv1.Job {
	template := &cron.Spec.JobTemplate
	made := &batchv1.Job{
		ObjectMeta: metav1.ObjectMeta{
			Name: name, Namespace: cron.Namespace, Labels: maps.Clone(template.Labels), Annotations: maps.Clone(template.Annotations),
			OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(cron, batchv1.SchemeGroupVersion.WithKind("CronJob"))},
		},
		Spec: *template.Spec.DeepCopy(),
	}
	metav1.SetMetaDataAnnotation(&made.ObjectMeta, batchv1.CronJobScheduledTimestampAnnotation, due.Format(time.RFC3339))
	return made
}

func ended(j *batchv1.Job, as batchv1.JobConditionType) bool {
	outcome := job.Outcome(j)
	return outcome != nil && outcome.Type == as
}

func isActive(cron *batchv1.CronJob, j *batchv1.Job) bool {
	return job.Outcome(j) == nil && slices.ContainsFunc(cron.Status.Active, func(r corev1.ObjectReference) bool { return r.UID == j.UID })
}

func trim(step *plan.Step, jobs []*batchv1.Job, outcome batchv1.JobConditionType, limit *int32) {
	history := plan.Filter(jobs, func(j *batchv1.Job) bool { return ended(j, outcome) })
	slices.SortStableFunc(history, func(a, b *batchv1.Job) int {
		return ptr.Deref(a.Status.StartTime, a.CreationTimestamp).Compare(ptr.Deref(b.Status.StartTime, b.CreationTimestamp).Time)
	})
	for _, old := range plan.AllButLast(history, int(ptr.Deref(limit, math.MaxInt32))) {
		if old.DeletionTimestamp == nil {
			step.Delete(old, metav1.DeletePropagationBackground, "it is beyond the history limit")
		}
	}
}

// Status writes the status, from the Jobs before and after the writes of [Plan]. A Job that
// someone else has made, as by kubectl create job, never becomes active.
func Status(cron *batchv1.CronJob, before, after []*batchv1.Job) (step plan.Step) {
	next := *cron
	status := &next.Status
	for _, j := range before {
		if completed := j.Status.CompletionTime; ended(j, batchv1.JobComplete) && completed != nil && (status.LastSuccessfulTime == nil || status.LastSuccessfulTime.Before(completed)) {
			status.LastSuccessfulTime = completed
		}
	}
	status.Active = plan.Filter(status.Active, func(r corev1.ObjectReference) bool {
		return slices.ContainsFunc(after, func(j *batchv1.Job) bool { return j.UID == r.UID && job.Outcome(j) == nil })
	})
	for _, j := range after {
		// The time tells a run that is new, even if the status could not be written at first.
		due, err := time.Parse(time.RFC3339, j.Annotations[batchv1.CronJobScheduledTimestampAnnotation])
		if err == nil && (status.LastScheduleTime == nil || due.After(status.LastScheduleTime.Time)) && job.Outcome(j) == nil {
			status.LastScheduleTime = ptr.To(plan.Stamp(due))
			if !isActive(cron, j) {
				status.Active = append(status.Active, corev1.ObjectReference{
					APIVersion: batchv1.SchemeGroupVersion.String(), Kind: "Job", Namespace: j.Namespace, Name: j.Name, UID: j.UID, ResourceVersion: j.ResourceVersion,
				})
			}
		}
	}
	if !quantity.DeepEqual(status, &cron.Status) {
		step.Write(plan.UpdateStatus, &next, "%d Jobs are active", len(status.Active))
	}
	return step
}
