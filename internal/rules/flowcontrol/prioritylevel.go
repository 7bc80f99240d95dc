package flowcontrol

import (
	flowcontrolv1 "k8s.io/api/flowcontrol/v1"

	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// PriorityLevel returns the rules of that kind.
func PriorityLevel() rules.Kind[*flowcontrolv1.PriorityLevelConfiguration] {
	return rules.Kind[*flowcontrolv1.PriorityLevelConfiguration]{
		Meta:   meta.Kind{}.Always,
		Status: &rules.Status[*flowcontrolv1.PriorityLevelConfiguration]{},
	}
}
