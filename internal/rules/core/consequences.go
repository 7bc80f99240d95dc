package core

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
)

func podConsequences(c *report.Collector, pod, live *corev1.Pod) rules.Consequences {
	switch {
	case live == nil:
		return rules.Consequences{Created: rules.GroupOf(pod.Name)}
	case pod == nil:
		return rules.Consequences{Deleted: rules.GroupOf(live.Name)}
	case len(c.Frozen) > 0:
		return rules.Consequences{Replaced: rules.GroupOf(live.Name)}
	}
	return rules.Consequences{}
}

func claimConsequences(c *report.Collector, claim, live *corev1.PersistentVolumeClaim) rules.Consequences {
	if claim == nil || len(c.Frozen) > 0 {
		return rules.Consequences{DestroyedClaims: rules.GroupOf(live.Name), HeldClaims: rules.GroupOf(live.Name)}
	}
	return rules.Consequences{}
}
