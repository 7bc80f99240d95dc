package policy

import (
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// DisruptionBudget returns the rules of that kind.
func DisruptionBudget() rules.Kind[*policyv1.PodDisruptionBudget] {
	return rules.Kind[*policyv1.PodDisruptionBudget]{
		Meta: meta.Kind{
			Name: meta.PathSegment, Namespaced: true, Generations: true, FixedName: true, Last: true, BareFinalizers: true, BareFinalizersOnUpdate: true,
		}.Always,
		Write: rules.Write[*policyv1.PodDisruptionBudget]{
			Default:  dropMarkerOnReading,
			Validate: validateBudget,
			Warn:     adviseBudget,
			Store: func(_ *report.Collector, budget, old *policyv1.PodDisruptionBudget) {
				budget.Spec.Selector = storedSelector(budget, old)
			},
		},
		Status: &rules.Status[*policyv1.PodDisruptionBudget]{
			Copy:     func(to, from *policyv1.PodDisruptionBudget) { to.Status = from.Status },
			Validate: validateBudgetStatus,
		},
	}
}

func validateBudget(c *report.Collector, budget, old *policyv1.PodDisruptionBudget) {
	p, spec := report.Root("spec"), &budget.Spec
	if spec.MinAvailable != nil && spec.MaxUnavailable != nil {
		c.Invalid(p, field.OmitValueType{}, "minAvailable and maxUnavailable are both set: keep one")
	}
	if spec.MinAvailable != nil {
		rules.IntOrPercentUpTo100(c, p.Child("minAvailable"), *spec.MinAvailable)
	}
	if spec.MaxUnavailable != nil {
		rules.IntOrPercentUpTo100(c, p.Child("maxUnavailable"), *spec.MaxUnavailable)
	}
	meta.UpdatedSelector(c, p.Child("selector"), storedSelector(budget, old), selectorOf(old))
	report.NilOrOneOf(c, p.Child("unhealthyPodEvictionPolicy"), spec.UnhealthyPodEvictionPolicy, policyv1.IfHealthyBudget, policyv1.AlwaysAllow)
}

func adviseBudget(c *report.Collector, budget, _ *policyv1.PodDisruptionBudget) {
	const advice = "with %s no healthy pod can ever be evicted, so its node cannot be drained: allow at least one"
	p, spec := report.Root("spec"), &budget.Spec
	if spec.Selector == nil {
		return // it selects no pod
	}
	if limit := spec.MaxUnavailable; limit != nil && (*limit == intstr.FromInt32(0) || isPercent(*limit, 0)) {
		c.Warn(report.NoEviction, p.Child("maxUnavailable"), advice, limit)
	}
	if limit := spec.MinAvailable; limit != nil && isPercent(*limit, 100) {
		c.Warn(report.NoEviction, p.Child("minAvailable"), advice, limit)
	}
}

func isPercent(limit intstr.IntOrString, want int) bool {
	percent, ok := rules.Percent(limit)
	return ok && percent == want
}

func validateBudgetStatus(c *report.Collector, budget, _ *policyv1.PodDisruptionBudget) {
	p, status := report.Root("status"), &budget.Status
	rules.Conditions(c, p.Child("conditions"), status.Conditions)
	c.NotNegative(p.Child("disruptionsAllowed"), int64(status.DisruptionsAllowed))
	c.NotNegative(p.Child("currentHealthy"), int64(status.CurrentHealthy))
	c.NotNegative(p.Child("desiredHealthy"), int64(status.DesiredHealthy))
	c.NotNegative(p.Child("expectedPods"), int64(status.ExpectedPods))
}
