package batch

import (
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
)

func updatedJobSpec(c *report.Collector, p *report.Path, spec *batchv1.JobSpec, old *batchv1.Job) {
	was := &old.Spec
	updatedCompletions(c, p.Child("completions"), spec, was)
	rules.Immutable(c, p.Child("selector"), spec.Selector, was.Selector)
	updatedTemplate(c, p.Child("template"), &spec.Template, old)
	rules.Immutable(c, p.Child("completionMode"), spec.CompletionMode, was.CompletionMode)
	rules.Immutable(c, p.Child("podFailurePolicy"), spec.PodFailurePolicy, was.PodFailurePolicy)
	rules.Immutable(c, p.Child("successPolicy"), spec.SuccessPolicy, was.SuccessPolicy)
	rules.Immutable(c, p.Child("backoffLimitPerIndex"), spec.BackoffLimitPerIndex, was.BackoffLimitPerIndex)
	rules.Immutable(c, p.Child("managedBy"), spec.ManagedBy, was.ManagedBy)
	keepsGroupPolicy(c, p.Child("scheduling"))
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

// updatedTemplate lets a queue decide where the pods of a suspended Job go, and how large they are.
func updatedTemplate(c *report.Collector, p *report.Path, template *corev1.PodTemplateSpec, old *batchv1.Job) {
	suspended, unstarted := *old.Spec.Suspend, old.Status.StartTime == nil
	stopped := isTrue(&old.Status, batchv1.JobSuspended) || (unstarted && c.On(feature.UnstartedJobIdle))
	idle := suspended && stopped && old.Status.Active == 0
	movable := suspended && unstarted
	if c.On(feature.MutableSchedulingDirectivesForSuspendedJobs) {
		movable = idle
	}

	// fixed has the old value in each field that may change.
	fixed, was := *template, &old.Spec.Template
	if movable {
		fixed.Labels, fixed.Annotations = was.Labels, was.Annotations
		fixed.Spec.NodeSelector, fixed.Spec.Tolerations, fixed.Spec.SchedulingGates = was.Spec.NodeSelector, was.Spec.Tolerations, was.Spec.SchedulingGates
		fixed.Spec.Affinity = withOldNodeAffinity(fixed.Spec.Affinity, was.Spec.Affinity)
	}
	if idle && c.On(feature.MutablePodResourcesForSuspendedJobs) {
		fixed.Spec.Containers = withOldResources(fixed.Spec.Containers, was.Spec.Containers)
		fixed.Spec.InitContainers = withOldResources(fixed.Spec.InitContainers, was.Spec.InitContainers)
		rules.Immutable(c, p.Child("spec"), &fixed.Spec, &was.Spec) // the server then leaves the metadata free
	} else {
		rules.Immutable(c, p, &fixed, was)
	}
}

func withOldResources(containers, old []corev1.Container) []corev1.Container {
	containers = slices.Clone(containers)
	for i := range min(len(containers), len(old)) {
		containers[i].Resources = old[i].Resources
	}
	return containers
}

// withOldNodeAffinity takes an empty affinity for none, which the update of a Pod does not.
func withOldNodeAffinity(affinity, old *corev1.Affinity) *corev1.Affinity {
	fixed := ptr.Deref(affinity, corev1.Affinity{})
	fixed.NodeAffinity = ptr.Deref(old, corev1.Affinity{}).NodeAffinity
	if old == nil && fixed == (corev1.Affinity{}) {
		return nil
	}
	return &fixed
}
