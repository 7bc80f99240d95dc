package pod

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

func (k *checker) spread(p *report.Path, constraints []corev1.TopologySpreadConstraint) {
	type purpose struct {
		key    string
		action corev1.UnsatisfiableConstraintAction
	}
	last := map[purpose]int{}
	for i := range constraints {
		last[purpose{constraints[i].TopologyKey, constraints[i].WhenUnsatisfiable}] = i
	}
	for i := range constraints {
		constraint, p := &constraints[i], p.Index(i)
		k.constraint(p, constraint)
		if later := last[purpose{constraint.TopologyKey, constraint.WhenUnsatisfiable}]; later != i {
			k.Duplicate(p.Odd(report.SpreadPair), constraint.TopologyKey, "constraint %d has the same topologyKey and whenUnsatisfiable: remove one", later)
		}
	}
}

func (k *checker) constraint(p *report.Path, constraint *corev1.TopologySpreadConstraint) {
	if constraint.MaxSkew < 1 {
		k.Invalid(p.Child("maxSkew"), constraint.MaxSkew, "use 1 or more")
	}
	k.Present(p.Child("topologyKey"), constraint.TopologyKey, "the node label to spread over")
	report.OneOf(k.Collector, p.Child("whenUnsatisfiable"), constraint.WhenUnsatisfiable, corev1.DoNotSchedule, corev1.ScheduleAnyway)
	if domains := constraint.MinDomains; domains != nil {
		if *domains < 1 {
			k.Invalid(p.Child("minDomains"), *domains, "use 1 or more")
		}
		if constraint.WhenUnsatisfiable != corev1.DoNotSchedule {
			k.Invalid(p.Child("minDomains"), *domains, "set whenUnsatisfiable to DoNotSchedule, or remove it")
		}
	}
	report.NilOrOneOf(k.Collector, p.Child("nodeAffinityPolicy"), constraint.NodeAffinityPolicy, corev1.NodeInclusionPolicyHonor, corev1.NodeInclusionPolicyIgnore)
	report.NilOrOneOf(k.Collector, p.Child("nodeTaintsPolicy"), constraint.NodeTaintsPolicy, corev1.NodeInclusionPolicyHonor, corev1.NodeInclusionPolicyIgnore)
	k.spreadKeys(p, constraint)

	before := len(k.Errors)
	meta.Selector(k.Collector, p.Child("labelSelector"), constraint.LabelSelector)
	k.ratchet(badSpreadSelector, before)
}
