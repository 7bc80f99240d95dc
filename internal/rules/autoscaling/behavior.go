package autoscaling

import (
	"math"

	autoscalingv2 "k8s.io/api/autoscaling/v2"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
)

// defaultBehavior fills in both directions of a behavior that is not nil. The window
// for scaling down stays unset, as a flag of the controller decides it.
func defaultBehavior(behavior *autoscalingv2.HorizontalPodAutoscalerBehavior) {
	if behavior == nil {
		return
	}
	fourPods := autoscalingv2.HPAScalingPolicy{Type: autoscalingv2.PodsScalingPolicy, Value: 4, PeriodSeconds: 15}
	allPods := autoscalingv2.HPAScalingPolicy{Type: autoscalingv2.PercentScalingPolicy, Value: 100, PeriodSeconds: 15}
	defaultScaling(&behavior.ScaleUp, fourPods, allPods)
	defaultScaling(&behavior.ScaleDown, allPods)
	rules.FillPointer(&behavior.ScaleUp.StabilizationWindowSeconds, 0)
}

func defaultScaling(scaling **autoscalingv2.HPAScalingRules, policies ...autoscalingv2.HPAScalingPolicy) {
	rules.FillPointer(scaling, autoscalingv2.HPAScalingRules{})
	rules.FillPointer(&(*scaling).SelectPolicy, autoscalingv2.MaxChangePolicySelect)
	if (*scaling).Policies == nil { // an empty list stays, and is refused
		(*scaling).Policies = policies
	}
}

func dropTolerances(c *report.Collector, p *report.Path, behavior, old *autoscalingv2.HorizontalPodAutoscalerBehavior) {
	if behavior == nil || (old != nil && (hasTolerance(old.ScaleUp) || hasTolerance(old.ScaleDown))) {
		return
	}
	if behavior.ScaleUp != nil {
		rules.DropDisabled(c, p.Child("scaleUp").Child("tolerance"), feature.HPAConfigurableTolerance, &behavior.ScaleUp.Tolerance, nil)
	}
	if behavior.ScaleDown != nil {
		rules.DropDisabled(c, p.Child("scaleDown").Child("tolerance"), feature.HPAConfigurableTolerance, &behavior.ScaleDown.Tolerance, nil)
	}
}

func hasTolerance(scaling *autoscalingv2.HPAScalingRules) bool {
	return scaling != nil && scaling.Tolerance != nil
}

func scalingRules(c *report.Collector, p *report.Path, scaling *autoscalingv2.HPAScalingRules) {
	const maxWindow, maxPeriod = 3600, 1800
	if scaling == nil {
		return
	}
	if window := scaling.StabilizationWindowSeconds; window != nil {
		c.InRange(p.Child("stabilizationWindowSeconds"), int64(*window), 0, maxWindow)
	}
	report.NilOrOneOf(c, p.Child("selectPolicy"), scaling.SelectPolicy,
		autoscalingv2.MaxChangePolicySelect, autoscalingv2.MinChangePolicySelect, autoscalingv2.DisabledPolicySelect)
	if len(scaling.Policies) == 0 {
		c.Required(p.Child("policies"), "give at least one policy")
	}
	for i, policy := range scaling.Policies {
		p := p.Child("policies").Index(i)
		report.OneOf(c, p.Child("type"), policy.Type, autoscalingv2.PodsScalingPolicy, autoscalingv2.PercentScalingPolicy)
		c.InRange(p.Child("value"), int64(policy.Value), 1, math.MaxInt32)
		c.InRange(p.Child("periodSeconds"), int64(policy.PeriodSeconds), 1, maxPeriod)
	}
	rules.NotNegativeAmount(c, p.Child("tolerance"), scaling.Tolerance)
}
