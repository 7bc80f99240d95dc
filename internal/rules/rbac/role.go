package rbac

import (
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// Role returns the rules of that kind.
func Role() rules.Kind[*rbacv1.Role] {
	return rules.Kind[*rbacv1.Role]{
		Meta: meta.Kind{Name: meta.PathSegment, Namespaced: true}.Always,
		Write: rules.Write[*rbacv1.Role]{
			Validate: func(c *report.Collector, role, _ *rbacv1.Role) { policyRules(c, role.Rules, true) },
			Store:    func(_ *report.Collector, role, _ *rbacv1.Role) { rules.NilIfEmpty(role, &role.Rules) },
		},
	}
}

// ClusterRole returns the rules of that kind.
func ClusterRole() rules.Kind[*rbacv1.ClusterRole] {
	return rules.Kind[*rbacv1.ClusterRole]{
		Meta: meta.Kind{Name: meta.PathSegment}.Always,
		Write: rules.Write[*rbacv1.ClusterRole]{
			Validate: validateClusterRole,
			Store:    func(_ *report.Collector, role, _ *rbacv1.ClusterRole) { rules.NilIfEmpty(role, &role.Rules) },
		},
		Diff: rules.Diff[*rbacv1.ClusterRole]{
			Inherit: inheritAggregatedRules,
		},
	}
}

func policyRules(c *report.Collector, list []rbacv1.PolicyRule, namespaced bool) {
	for i := range list {
		rule, p := &list[i], report.Root("rules").Index(i)
		if len(rule.Verbs) == 0 {
			c.Required(p.Child("verbs"), `give at least one verb, such as "get"`)
		}
		if len(rule.NonResourceURLs) > 0 {
			urlRule(c, p.Child("nonResourceURLs"), rule, namespaced)
			continue
		}
		if len(rule.APIGroups) == 0 {
			c.Required(p.Child("apiGroups"), `give at least one API group: "" is the core group`)
		}
		if len(rule.Resources) == 0 {
			c.Required(p.Child("resources"), `give at least one resource, such as "pods"`)
		}
	}
}

func urlRule(c *report.Collector, p *report.Path, rule *rbacv1.PolicyRule, namespaced bool) {
	if namespaced {
		c.Invalid(p, slices.Clone(rule.NonResourceURLs), "URLs are in no namespace: move the rule to a ClusterRole")
	}
	if len(rule.APIGroups)+len(rule.Resources)+len(rule.ResourceNames) > 0 {
		c.Invalid(p, slices.Clone(rule.NonResourceURLs), "a rule is for resources or for URLs: split it in two")
	}
}

func validateClusterRole(c *report.Collector, role, old *rbacv1.ClusterRole) {
	policyRules(c, role.Rules, false)
	if role.AggregationRule == nil {
		return
	}
	p, selectors := report.Root("aggregationRule").Child("clusterRoleSelectors"), role.AggregationRule.ClusterRoleSelectors
	if len(selectors) == 0 {
		c.Required(p, "give at least one selector, or remove the aggregationRule")
	}
	oldIsFaulty := old != nil && old.AggregationRule != nil && slices.ContainsFunc(old.AggregationRule.ClusterRoleSelectors, isFaulty)
	for i := range selectors {
		before := len(c.Errors)
		meta.SelectorShape(c, p.Index(i), &selectors[i])
		if !oldIsFaulty {
			meta.SelectorValues(c, p.Index(i), &selectors[i])
		}
		if len(c.Errors) > before || isFaulty(selectors[i]) {
			c.Invalid(p.Index(i), field.OmitValueType{}, "cannot select any role: correct its keys, operators and values")
		}
	}
}

func isFaulty(selector metav1.LabelSelector) bool { return !meta.IsValidSelector(&selector) }

// inheritAggregatedRules copies the rules that a controller gathers from other roles.
func inheritAggregatedRules(desired, live *rbacv1.ClusterRole) {
	if desired.AggregationRule != nil && live.AggregationRule != nil && len(desired.Rules) == 0 {
		desired.Rules = live.Rules
	}
}
