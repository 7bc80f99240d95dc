package rbac

import (
	"fmt"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/kuberules/kuberules/internal/rules/meta"
	"github.com/kuberules/kuberules/internal/value/lists"
	"github.com/kuberules/kuberules/internal/value/quantity"
)

// Aggregate returns a copy of each aggregating role whose rules are out of date, with those
// of the roles that it selects. roles are sorted by name, and are not changed.
func Aggregate(roles []*rbacv1.ClusterRole) (changed []*rbacv1.ClusterRole) {
	for _, role := range roles {
		if role.AggregationRule == nil {
			continue
		}
		if rules := distinct(gather(role, roles, map[string]bool{})); !quantity.DeepEqual(rules, role.Rules) {
			role = role.DeepCopy()
			role.Rules = rules
			changed = append(changed, role)
		}
	}
	return changed
}

// gather returns the rules that role stands for. It follows the aggregating roles among those
// selected, so that the result does not depend on their being up to date.
func gather(role *rbacv1.ClusterRole, roles []*rbacv1.ClusterRole, seen map[string]bool) (rules []rbacv1.PolicyRule) {
	seen[role.Name] = true
	if role.AggregationRule == nil {
		return role.Rules
	}
	for i := range role.AggregationRule.ClusterRoleSelectors {
		for _, other := range roles {
			if !seen[other.Name] && meta.Selects(&role.AggregationRule.ClusterRoleSelectors[i], other.Labels) {
				rules = append(rules, gather(other, roles, seen)...)
			}
		}
	}
	return rules
}

// distinct keeps the first of equal rules. It changes its argument.
func distinct(rules []rbacv1.PolicyRule) []rbacv1.PolicyRule {
	var seen lists.Seen[string]
	return slices.DeleteFunc(rules, func(r rbacv1.PolicyRule) bool {
		return seen.Again(fmt.Sprintf("%q", [][]string{r.Verbs, r.APIGroups, r.Resources, r.ResourceNames, r.NonResourceURLs}))
	})
}
