package batch

import (
	"maps"
	"math"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/pod"
)

func defaultJob(on *feature.Set, job *batchv1.Job) {
	spec := &job.Spec
	if spec.Parallelism == nil {
		rules.FillPointer(&spec.Completions, 1)
	}
	rules.FillPointer(&spec.Parallelism, 1)
	if spec.BackoffLimitPerIndex != nil {
		rules.FillPointer(&spec.BackoffLimit, math.MaxInt32)
	}
	rules.FillPointer(&spec.BackoffLimit, 6)
	rules.FillPointer(&spec.CompletionMode, batchv1.NonIndexedCompletion)
	rules.FillPointer(&spec.Suspend, false)
	rules.FillPointer(&spec.ManualSelector, false)
	if on.On(feature.JobPodReplacementPolicy) {
		if spec.PodFailurePolicy != nil {
			rules.FillPointer(&spec.PodReplacementPolicy, batchv1.Failed)
		}
		rules.FillPointer(&spec.PodReplacementPolicy, batchv1.TerminatingOrFailed)
	}
	defaultFailurePolicy(spec.PodFailurePolicy)
	defaultJobTemplate(on, spec)

	if len(job.Labels) == 0 && spec.Template.Labels != nil {
		// One map until the Job is stored, so that it gets the generated labels too.
		job.Labels = spec.Template.Labels
	}
}

func defaultFailurePolicy(policy *batchv1.PodFailurePolicy) {
	if policy == nil {
		return
	}
	for _, rule := range policy.Rules {
		for i := range rule.OnPodConditions {
			rules.Fill(&rule.OnPodConditions[i].Status, corev1.ConditionTrue)
		}
	}
}

// defaultJobTemplate is the part of a Job's defaults that a CronJob's template gets too.
func defaultJobTemplate(on *feature.Set, spec *batchv1.JobSpec) {
	if policy := spec.PodFailurePolicy; policy != nil && len(policy.Rules) == 0 {
		policy.Rules = nil // the store does not tell the two apart, and JSON does
	}
	pod.DefaultAndNormalize(on, &spec.Template)
}

func prepareJob(c *report.Collector, job, old *batchv1.Job) {
	p := report.Root("spec")
	if old == nil {
		if job.Name == "" && c.On(feature.RetryGenerateName) {
			job.Labels = maps.Clone(job.Labels) // the server tries each name on a deep copy
		}
		generateSelector(job)
		dropFromNewJob(c, p, &job.Spec)
		dropDisabledFields(c, p, &job.Spec, &batchv1.JobSpec{})
	} else {
		dropDisabledFields(c, p, &job.Spec, &old.Spec)
	}
	pod.Prepare(c, p.Child("template"), &job.Spec.Template, jobPods(old).Template)
}

func dropDisabledFields(c *report.Collector, p *report.Path, spec, old *batchv1.JobSpec) {
	rules.DropDisabled(c, p.Child("successPolicy"), feature.JobSuccessPolicy, &spec.SuccessPolicy, old.SuccessPolicy)
	rules.DropDisabled(c, p.Child("podReplacementPolicy"), feature.JobPodReplacementPolicy, &spec.PodReplacementPolicy, old.PodReplacementPolicy)
	rules.DropDisabled(c, p.Child("backoffLimitPerIndex"), feature.JobBackoffLimitPerIndex, &spec.BackoffLimitPerIndex, old.BackoffLimitPerIndex)
	rules.DropDisabled(c, p.Child("maxFailedIndexes"), feature.JobBackoffLimitPerIndex, &spec.MaxFailedIndexes, old.MaxFailedIndexes)
}

// dropFromNewJob drops what disabled gates guard, and an update refuses as a change instead.
func dropFromNewJob(c *report.Collector, p *report.Path, spec *batchv1.JobSpec) {
	rules.DropDisabled(c, p.Child("managedBy"), feature.JobManagedBy, &spec.ManagedBy, nil)
	policy := spec.PodFailurePolicy
	if policy == nil || c.On(feature.JobBackoffLimitPerIndex) {
		return
	}
	failsIndex := func(rule batchv1.PodFailurePolicyRule) bool {
		return rule.Action == batchv1.PodFailurePolicyActionFailIndex
	}
	for i, rule := range policy.Rules {
		if failsIndex(rule) {
			c.WarnDropped(p.Child("podFailurePolicy").Child("rules").Index(i), feature.JobBackoffLimitPerIndex)
		}
	}
	policy.Rules = slices.DeleteFunc(policy.Rules, failsIndex)
}

func storeJob(c *report.Collector, job, old *batchv1.Job) {
	defaultJob(&c.Features, job) // as the server reads it back
	job.Labels = maps.Clone(job.Labels)
	if old == nil {
		replaceUID(job, freshUID, "")
	}
}
