package policy

import (
	"slices"

	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/feature"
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
		Default: func(on *feature.Set, budget *policyv1.PodDisruptionBudget) {
			if !on.On(feature.BudgetMarkerCounts) {
				budget.Spec.Selector = withoutMarker(budget.Spec.Selector)
			}
		},
		Validate: validateBudget,
		Warn:     adviseBudget,
		Store: func(_ *report.Collector, budget, _ *policyv1.PodDisruptionBudget) {
			budget.Spec.Selector = withoutMarker(budget.Spec.Selector)
		},
		Status: &rules.Status[*policyv1.PodDisruptionBudget]{Validate: validateBudgetStatus},
	}
}

// withoutMarker returns a selector without the expressions on a key by which the server
// tells an empty selector of policy/v1beta1, which took no pod, from today's, which takes
// all. Only the selector that stands for the former stays.
func withoutMarker(selector *metav1.LabelSelector) *metav1.LabelSelector {
	isMarker := func(e metav1.LabelSelectorRequirement) bool {
		return e.Key == "pdb.kubernetes.io/deprecated-v1beta1-empty-selector-match"
	}
	if selector == nil || !slices.ContainsFunc(selector.MatchExpressions, isMarker) {
		return selector
	}
	if e := selector.MatchExpressions; len(selector.MatchLabels) == 0 && len(e) == 1 && e[0].Operator == metav1.LabelSelectorOpExists && len(e[0].Values) == 0 {
		return selector
	}
	return &metav1.LabelSelector{MatchLabels: selector.MatchLabels, MatchExpressions: slices.DeleteFunc(slices.Clone(selector.MatchExpressions), isMarker)}
}

func validateBudget(c *report.Collector, budget, old *policyv1.PodDisruptionBudget) {
	p, spec := report.Root("spec"), &budget.Spec
	if spec.MinAvailable != nil && spec.MaxUnavailable != nil {
		c.Invalid(p, field.OmitValueType{}, "minAvailable and maxUnavailable are both set: keep one")
	}
	if spec.MinAvailable != nil {
		rules.PortionOfAll(c, p.Child("minAvailable"), *spec.MinAvailable)
	}
	if spec.MaxUnavailable != nil {
		rules.PortionOfAll(c, p.Child("maxUnavailable"), *spec.MaxUnavailable)
	}
	var oldSelector *metav1.LabelSelector
	if old != nil {
		oldSelector = old.Spec.Selector
	}
	meta.UpdatedSelector(c, p.Child("selector"), withoutMarker(spec.Selector), oldSelector)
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
	conditions(c, p.Child("conditions"), status.Conditions)
	c.NotNegative(p.Child("disruptionsAllowed"), int64(status.DisruptionsAllowed))
	c.NotNegative(p.Child("currentHealthy"), int64(status.CurrentHealthy))
	c.NotNegative(p.Child("desiredHealthy"), int64(status.DesiredHealthy))
	c.NotNegative(p.Child("expectedPods"), int64(status.ExpectedPods))
}
