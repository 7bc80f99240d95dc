package autoscaling

import (
	autoscalingv2 "k8s.io/api/autoscaling/v2"

	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// Autoscaler returns the rules of that kind.
func Autoscaler() rules.Kind[*autoscalingv2.HorizontalPodAutoscaler] {
	return rules.Kind[*autoscalingv2.HorizontalPodAutoscaler]{
		Meta:   meta.Kind{Namespaced: true}.Always,
		Status: &rules.Status[*autoscalingv2.HorizontalPodAutoscaler]{},
	}
}
