package apps

import (
	appsv1 "k8s.io/api/apps/v1"

	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
)

// onlyScales is for a kind whose new template is only for the pods to come.
func onlyScales[T any](replicasOf func(*T) *int32) func(c *report.Collector, obj, live *T) rules.Consequences {
	replicas := func(obj *T) int32 {
		if obj == nil {
			return 0
		}
		return *replicasOf(obj)
	}
	return func(c *report.Collector, obj, live *T) rules.Consequences {
		return scaling(replicas(live), replicas(obj), len(c.Frozen) > 0)
	}
}

func deploymentConsequences(c *report.Collector, d, live *appsv1.Deployment) rules.Consequences {
	switch {
	case live == nil:
		return scaling(0, *d.Spec.Replicas, false)
	case d == nil:
		return scaling(*live.Spec.Replicas, 0, false)
	}
	result := scaling(*live.Spec.Replicas, *d.Spec.Replicas, len(c.Frozen) > 0)
	staying := min(*live.Spec.Replicas, *d.Spec.Replicas)
	switch {
	case len(c.Frozen) > 0 || d.Spec.Paused || staying == 0:
	// This controller compares by value: to it, 1Gi is 1073741824.
	case len(rules.Changes(c, report.Root(templateField), &d.Spec.Template, &live.Spec.Template)) > 0:
		result.RolledBy, result.Replaced.Count = templateField, int64(staying)
	case live.Spec.Paused && live.Status.UpdatedReplicas < live.Status.Replicas:
		result.RolledBy, result.Replaced.Count = "spec.paused", int64(min(staying, live.Status.Replicas-live.Status.UpdatedReplicas))
	}
	return result
}

// daemonSetConsequences counts pods by the status, since their number depends on the nodes.
func daemonSetConsequences(c *report.Collector, set, live *appsv1.DaemonSet) (result rules.Consequences) {
	if live == nil {
		return result
	}
	running, outdated := live.Status.CurrentNumberScheduled, live.Status.CurrentNumberScheduled-live.Status.UpdatedNumberScheduled
	switch {
	case set == nil:
		result.Deleted.Count = int64(running)
	case len(c.Frozen) > 0:
		result.Replaced.Count = int64(running)
	case set.Spec.UpdateStrategy.Type == appsv1.OnDeleteDaemonSetStrategyType:
	case templateChanged(c, set, live):
		result.RolledBy, result.Replaced.Count = templateField, int64(running)
	case live.Spec.UpdateStrategy.Type == appsv1.OnDeleteDaemonSetStrategyType && outdated > 0:
		result.RolledBy, result.Replaced.Count = "spec.updateStrategy", int64(outdated)
	}
	return result
}

// scaling returns what becomes of pods without fixed names when their number changes. A
// recreation also replaces those that stay.
func scaling(from, to int32, recreated bool) (result rules.Consequences) {
	result.Created.Count, result.Deleted.Count = int64(max(to-from, 0)), int64(max(from-to, 0))
	if recreated {
		result.Replaced.Count = int64(min(from, to))
	}
	return result
}
