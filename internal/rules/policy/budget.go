package policy

import (
	policyv1 "k8s.io/api/policy/v1"

	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// DisruptionBudget returns the rules of that kind.
func DisruptionBudget() rules.Kind[*policyv1.PodDisruptionBudget] {
	return rules.Kind[*policyv1.PodDisruptionBudget]{
		Meta:   meta.Kind{Namespaced: true}.Always,
		Status: &rules.Status[*policyv1.PodDisruptionBudget]{},
	}
}
