package batch

import (
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
)

func updatedJobSpec(c *report.Collector, p *report.Path, spec *batchv1.JobSpec, old *batchv1.Job) {
	was := &old.Spec
	updatedCompletions(c, p.Child("completions"), spec, was)
	rules.Immutable(c, p.Child("selector"), spec.Selector, was.Selector)
	rules.Immutable(c, p.Child("template"), fixedTemplate(&spec.Template, old), &was.Template)
	rules.Immutable(c, p.Child("completionMode"), spec.CompletionMode, was.CompletionMode)
	rules.Immutable(c, p.Child("podFailurePolicy"), spec.PodFailurePolicy, was.PodFailurePolicy)
	rules.Immutable(c, p.Child("successPolicy"), spec.SuccessPolicy, was.SuccessPolicy)
	rules.Immutable(c, p.Child("backoffLimitPerIndex"), spec.BackoffLimitPerIndex, was.BackoffLimitPerIndex)
	rules.Immutable(c, p.Child("managedBy"), spec.ManagedBy, was.ManagedBy)
}

// updatedCompletions lets an indexed Job grow and shrink, as long as all its indexes run at once.
func updatedCompletions(c *report.Collector, p *report.Path, spec, old *batchv1.JobSpec) {
	switch {
	case !indexed(spec):
		rules.Immutable(c, p, spec.Completions, old.Completions)
	case spec.Completions != nil && *spec.Completions != *spec.Parallelism:
		if changed := rules.Frozen(c, p, spec.Completions, old.Completions); changed != "" {
			c.Invalid(p, *spec.Completions, "can change only to the same number as parallelism, %d: change both, or undo %s", *spec.Parallelism, changed)
		}
	}
}

// fixedTemplate returns template with the old value in each field that may change.
func fixedTemplate(template *corev1.PodTemplateSpec, old *batchv1.Job) *corev1.PodTemplateSpec {
	if !ptr.Deref(old.Spec.Suspend, false) || old.Status.StartTime != nil {
		return template
	}
	// A queue may still decide where the pods of a Job that has never run will go.
	fixed, was := *template, &old.Spec.Template
	fixed.Labels, fixed.Annotations = was.Labels, was.Annotations
	fixed.Spec.NodeSelector, fixed.Spec.Tolerations, fixed.Spec.SchedulingGates = was.Spec.NodeSelector, was.Spec.Tolerations, was.Spec.SchedulingGates
	fixed.Spec.Affinity = withOldNodeAffinity(fixed.Spec.Affinity, was.Spec.Affinity)
	return &fixed
}

func withOldNodeAffinity(affinity, old *corev1.Affinity) *corev1.Affinity {
	fixed := ptr.Deref(affinity, corev1.Affinity{})
	fixed.NodeAffinity = ptr.Deref(old, corev1.Affinity{}).NodeAffinity
	if old == nil && fixed == (corev1.Affinity{}) {
		return nil
	}
	return &fixed
}
