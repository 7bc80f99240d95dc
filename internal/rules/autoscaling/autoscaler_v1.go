package autoscaling

import (
	autoscalingv1 "k8s.io/api/autoscaling/v1"

	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// AutoscalerV1 returns the rules of that kind.
func AutoscalerV1() rules.Kind[*autoscalingv1.HorizontalPodAutoscaler] {
	return rules.Kind[*autoscalingv1.HorizontalPodAutoscaler]{
		Meta:   meta.Kind{Namespaced: true}.Always,
		Status: &rules.Status[*autoscalingv1.HorizontalPodAutoscaler]{},
	}
}
