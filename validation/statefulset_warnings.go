package validation

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/prepare"
	"github.com/kuberules/kuberules/internal/quantity"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules/meta"
	"github.com/kuberules/kuberules/internal/rules/pod"
	"github.com/kuberules/kuberules/statefulset"
)

// warnStatefulSet gives the server's warnings, and advice. old may be nil.
func (r *run) warnStatefulSet(set, old *statefulset.StatefulSet) {
	var oldSpec *statefulset.Spec
	claimSpec := report.ClaimSpecOnCreate
	if old != nil {
		oldSpec, claimSpec = &old.Spec, report.ClaimSpecOnUpdate
	}
	p, spec, open := report.Root("spec"), &set.Spec, prepare.OpenGates(oldSpec)
	template := pod.Without(&spec.Template, open, r.ObjectPaths)

	pod.Warn(&r.Collector, p.Child("template"), template)
	if old != nil && len(r.Warnings) > 0 && !r.specChanged(spec, oldSpec) {
		r.Warnings = nil // the server repeats these only when the spec changes
	}
	for i := range spec.VolumeClaimTemplates {
		pod.WarnClaim(&r.Collector, p.Child("volumeClaimTemplates").Index(i).Odd(claimSpec), &spec.VolumeClaimTemplates[i].Spec)
	}
	if limit := ptr.Deref(spec.RevisionHistoryLimit, 0); limit < 0 {
		r.Warn(report.NegativeHistoryLimit, p.Child("revisionHistoryLimit"), "with %d no revision is ever removed: use 0 or more", limit)
	}
	meta.Warn(&r.Collector, &set.ObjectMeta)

	r.adviseNames(set)
	r.adviseRollout(p.Child("updateStrategy").Child("rollingUpdate"), set, oldSpec)
	r.adviseSelector(p.Child("selector"), spec.Selector)
	r.adviseReleaseLabels(p, spec)
	r.adviseClaims(p.Child("volumeClaimTemplates"), spec.VolumeClaimTemplates)
	r.advisePods(p.Child("template"), template)
	pod.WarnDropped(&r.Collector, p.Child("template"), &spec.Template, open)
}

func (r *run) specChanged(spec, old *statefulset.Spec) bool {
	spec, old = spec.DeepCopy(), old.DeepCopy()
	prepare.Old(old, r.options.MaxUnavailableOff)
	prepare.Spec(spec, old, r.options.MaxUnavailableOff)
	return !quantity.DeepEqual(spec, old)
}

func statefulSetBreaches(c *report.Collector, set *statefulset.StatefulSet) {
	specBreaches(c, report.Root("spec"), &set.Spec)
}

func specBreaches(c *report.Collector, p *report.Path, spec *statefulset.Spec) {
	if spec.ServiceName == "" {
		c.Breach(report.ServiceName, field.ErrorTypeRequired, p.Child("serviceName"), "",
			"without a Service the pods get no DNS names: name a headless one")
	}
	if len(spec.VolumeClaimTemplates) == 0 {
		return
	}
	used := map[string]bool{}
	for _, list := range [][]corev1.Container{spec.Template.Spec.InitContainers, spec.Template.Spec.Containers} {
		for i := range list {
			for j := range list[i].VolumeMounts {
				used[list[i].VolumeMounts[j].Name] = true
			}
			// A block claim cannot be mounted; this is its way into a container.
			for _, device := range list[i].VolumeDevices {
				used[device.Name] = true
			}
		}
	}
	for i := range spec.VolumeClaimTemplates {
		if name := spec.VolumeClaimTemplates[i].Name; !used[name] {
			c.Breach(report.ClaimNotMounted, field.ErrorTypeInvalid, p.Child("volumeClaimTemplates").Index(i).Child("metadata").Child("name"), name,
				"no container uses the claim %q, so its volumes stay empty: add a volumeMount, or remove it", name)
		}
	}
}

func statefulSetStatusBreaches(c *report.Collector, set *statefulset.StatefulSet) {
	seen := map[statefulset.ConditionType]bool{}
	for i, condition := range set.Status.Conditions {
		p := report.Root("status").Child("conditions").Index(i)
		switch {
		case condition.Type == "":
			c.Breach(report.ConditionType, field.ErrorTypeRequired, p.Child("type"), "", "a condition has no type: give it one")
		case seen[condition.Type]:
			c.Breach(report.ConditionType, field.ErrorTypeDuplicate, p.Child("type"), string(condition.Type),
				"two conditions have the type %q: keep one", condition.Type)
		}
		seen[condition.Type] = true
		conditionStatusBreach(c, p.Child("status"), string(condition.Type), condition.Status)
	}
}
