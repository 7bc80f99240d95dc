package job

import (
	"fmt"
	"math"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/server/controllers/internal/plan"
	"github.com/kuberules/kuberules/internal/value/podstate"
)

// judge returns the condition FailureTarget or SuccessCriteriaMet, and adds it if it is new.
// It returns nil for a Job that goes on. The first cause that holds gives the reason.
func (r *run) judge() *batchv1.JobCondition {
	if earlier := trueCondition(r.job, batchv1.JobSuccessCriteriaMet, batchv1.JobFailureTarget); earlier != nil {
		return ptr.To(*earlier)
	}
	fail := func(reason, format string, args ...any) *batchv1.JobCondition {
		return r.setCondition(batchv1.JobFailureTarget, corev1.ConditionTrue, reason, fmt.Sprintf(format, args...))
	}
	spec, succeeded := &r.job.Spec, r.successes()
	fatal := slices.IndexFunc(r.pods, func(pod *corev1.Pod) bool {
		return r.hasFailed(pod) && r.actionFor(pod) == batchv1.PodFailurePolicyActionFailJob
	})
	switch {
	case fatal >= 0:
		return fail(batchv1.JobReasonPodFailurePolicy, "the pod %s has failed in a way for which podFailurePolicy has FailJob", r.pods[fatal].Name)
	case r.pastBackoffLimit():
		return fail(batchv1.JobReasonBackoffLimitExceeded, "its pods have failed more often than backoffLimit allows")
	case r.pastDeadline():
		return fail(batchv1.JobReasonDeadlineExceeded, "it has run for activeDeadlineSeconds")
	case r.failed.count() > int(ptr.Deref(spec.MaxFailedIndexes, math.MaxInt32)):
		return fail(batchv1.JobReasonMaxFailedIndexesExceeded, "more indexes have failed than maxFailedIndexes allows")
	case r.failed.count() > 0 && r.failed.count()+r.succeeded.count() >= r.completions():
		return fail(batchv1.JobReasonFailedIndexes, "all indexes have ended, and %d of them have failed", r.failed.count())
	case spec.SuccessPolicy != nil && slices.ContainsFunc(spec.SuccessPolicy.Rules, r.meets):
		return r.setCondition(batchv1.JobSuccessCriteriaMet, corev1.ConditionTrue, batchv1.JobReasonSuccessPolicy, "a rule of successPolicy is met")
	case len(r.active) == 0 && succeeded >= r.completions():
		return r.setCondition(batchv1.JobSuccessCriteriaMet, corev1.ConditionTrue, batchv1.JobReasonCompletionsReached, "enough pods have succeeded")
	}
	return nil
}

// completions is 1 for a work queue, which one success ends.
func (r *run) completions() int { return int(ptr.Deref(r.job.Spec.Completions, 1)) }

func (r *run) successes() int {
	return int(r.job.Status.Succeeded) + len(r.job.Status.UncountedTerminatedPods.Succeeded)
}

// pastBackoffLimit counts failed pods, and apart from them the restarts of the others.
func (r *run) pastBackoffLimit() bool {
	limit := int(ptr.Deref(r.job.Spec.BackoffLimit, math.MaxInt32))
	failures := int(r.job.Status.Failed) + len(r.job.Status.UncountedTerminatedPods.Failed)
	restarts := 0
	for _, pod := range r.pods {
		if r.hasFailed(pod) && tracked(pod) && !slices.Contains(r.released, pod) && r.counts(pod) {
			failures++ // it awaits its replacement
		}
		if !podstate.Finished(pod) && r.job.Spec.Template.Spec.RestartPolicy == corev1.RestartPolicyOnFailure {
			for _, container := range containersOf(pod) {
				restarts += int(container.RestartCount)
			}
		}
	}
	return failures > limit || restarts >= max(limit, 1)
}

func (r *run) pastDeadline() bool {
	seconds, start := r.job.Spec.ActiveDeadlineSeconds, r.job.Status.StartTime
	if seconds == nil || start == nil || r.suspended() {
		return false
	}
	end := start.Add(plan.Seconds(*seconds))
	if r.now.Before(end) {
		r.step.WakeAt(end)
	}
	return !r.now.Before(end)
}

func (r *run) meets(rule batchv1.SuccessPolicyRule) bool {
	if rule.SucceededIndexes == nil {
		return rule.SucceededCount != nil && r.succeeded.count() >= int(*rule.SucceededCount)
	}
	required := parseIndexes(*rule.SucceededIndexes, r.completions())
	return len(required) > 0 && required.countIn(r.succeeded) >= int(ptr.Deref(rule.SucceededCount, int32(required.count())))
}

// actionFor returns what the first matching rule of podFailurePolicy says of a failed pod.
func (r *run) actionFor(pod *corev1.Pod) batchv1.PodFailurePolicyAction {
	for _, rule := range ptr.Deref(r.job.Spec.PodFailurePolicy, batchv1.PodFailurePolicy{}).Rules {
		byCondition := slices.ContainsFunc(rule.OnPodConditions, func(c batchv1.PodFailurePolicyOnPodConditionsPattern) bool {
			return podstate.Condition(pod, c.Type).Status == c.Status
		})
		if byCondition || rule.OnExitCodes != nil && exitedWith(pod, rule.OnExitCodes) {
			return rule.Action
		}
	}
	return batchv1.PodFailurePolicyActionCount
}

func exitedWith(pod *corev1.Pod, codes *batchv1.PodFailurePolicyOnExitCodesRequirement) bool {
	return slices.ContainsFunc(containersOf(pod), func(c corev1.ContainerStatus) bool {
		exit := c.State.Terminated
		return exit != nil && exit.ExitCode != 0 && ptr.Deref(codes.ContainerName, c.Name) == c.Name &&
			slices.Contains(codes.Values, exit.ExitCode) == (codes.Operator == batchv1.PodFailurePolicyOnExitCodesOpIn)
	})
}

func containersOf(pod *corev1.Pod) []corev1.ContainerStatus {
	return slices.Concat(pod.Status.ContainerStatuses, pod.Status.InitContainerStatuses)
}
