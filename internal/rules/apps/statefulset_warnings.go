package apps

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/claim"
	"github.com/kuberules/kuberules/internal/rules/pod"
	"github.com/kuberules/kuberules/statefulset"
)

// warnStatefulSet gives the server's warnings, and advice. old may be nil.
func warnStatefulSet(c *report.Collector, set, old *statefulset.StatefulSet) {
	p, spec, oldTemplate := report.Root("spec"), &set.Spec, templateOf(specOf(old))
	pod.AsPrepared(c, p.Child("template"), &spec.Template, oldTemplate, func(template *corev1.PodTemplateSpec) {
		before := len(c.Warnings)
		pod.Warn(c, p.Child("template"), template)
		if old != nil && len(c.Warnings) > before && !setSpecChanged(c, set, old) {
			c.Warnings = c.Warnings[:before] // the server repeats these only when the spec changes
		}
		warnSetSpec(c, p, spec, old == nil)
		adviseSet(c, p, set, specOf(old))

		host := setHost(c, spec)
		host.AddedLabels = controllerLabels()
		pod.Advise(c, p.Child("template"), host, template)
	})
	pod.AdviseDropped(c, p.Child("template"), &spec.Template, oldTemplate)
}

func warnSetSpec(c *report.Collector, p *report.Path, spec *statefulset.Spec, isNew bool) {
	claimSpec := report.ClaimSpecOnUpdate
	if isNew {
		claimSpec = report.ClaimSpecOnCreate
	}
	for i := range spec.VolumeClaimTemplates {
		claim.WarnSpec(c, p.Child("volumeClaimTemplates").Index(i).Odd(claimSpec), &spec.VolumeClaimTemplates[i].Spec)
	}
	if limit := ptr.Deref(spec.RevisionHistoryLimit, 0); limit < 0 && c.On(feature.MutableHistoryLimit) {
		c.Warn(report.NegativeHistoryLimit, p.Child("revisionHistoryLimit"), "with %d no revision is ever removed: use 0 or more", limit)
	}
}

func setSpecChanged(c *report.Collector, set, old *statefulset.StatefulSet) bool {
	set, old = set.DeepCopy(), old.DeepCopy()
	defaultStatefulSet(&c.Features, set)
	defaultStatefulSet(&c.Features, old)
	// The newer fields of c are prepared by now, and must not be a second time.
	prepareStatefulSet(&report.Collector{Features: c.Features}, set, old)
	return rules.SpecChanged(c, &set.Spec, &old.Spec)
}

func statefulSetBreaches(c *report.Collector, set *statefulset.StatefulSet) {
	StatefulSetSpecBreaches(c, report.Root("spec"), &set.Spec)
}

// StatefulSetSpecBreaches reports where a spec breaks the API reference.
func StatefulSetSpecBreaches(c *report.Collector, p *report.Path, spec *statefulset.Spec) {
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
		rules.ConditionStatusBreach(c, p.Child("status"), condition.Type, condition.Status)
	}
}
