package deployment

import (
	"cmp"
	"math"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
)

// rescaled reports whether spec.replicas has changed since a set with pods was last resized.
func (r *rollout) rescaled() bool {
	return slices.ContainsFunc(active(r.all), func(set *appsv1.ReplicaSet) bool {
		recorded, known := replicasAnnotation(set, desiredAnnotation)
		return known && recorded != r.replicas()
	})
}

// scale follows spec.replicas without taking the rollout any further.
func (r *rollout) scale() {
	switch sets := active(r.all); {
	case len(r.all) == 0:
	case len(sets) == 0:
		if r.replicas() > 0 {
			r.resize(cmp.Or(r.current, r.all[len(r.all)-1]), r.replicas())
		}
	case len(sets) == 1:
		if replicasOf(sets[0]) != r.replicas() || r.rescaled() {
			r.resize(sets[0], r.replicas())
		}
	case r.saturated():
		for _, set := range active(r.old) {
			r.resize(set, 0)
		}
	case r.d.Spec.Strategy.Type != appsv1.RecreateDeploymentStrategyType:
		r.scaleInProportion(sets)
	}
}

// saturated reports whether the current set alone has all the pods, and they are available.
func (r *rollout) saturated() bool {
	if r.current == nil {
		return false
	}
	recorded, known := replicasAnnotation(r.current, desiredAnnotation)
	return known && recorded == r.replicas() && replicasOf(r.current) == recorded && r.current.Status.AvailableReplicas == recorded
}

// scaleInProportion shares a change among the sets of a rollout, largest first. Of two of a
// size, the newer is the first to gain and the older the first to lose.
func (r *rollout) scaleInProportion(sets []*appsv1.ReplicaSet) {
	total := r.mostPods()
	if r.replicas() == 0 {
		total = 0
	}
	left := total - desired(sets)
	grows := left > 0
	if grows {
		slices.Reverse(sets)
	}
	slices.SortStableFunc(sets, func(a, b *appsv1.ReplicaSet) int { return cmp.Compare(replicasOf(b), replicasOf(a)) })

	for _, set := range sets {
		change := r.share(set, total) - replicasOf(set)
		switch {
		case left == 0:
			change = 0
		case grows:
			change = min(change, left)
		default:
			change = max(change, left)
		}
		r.resize(set, replicasOf(set)+change)
		left -= change
	}
	r.resize(sets[0], max(replicasOf(sets[0])+left, 0))
}

// share returns the size at which a set has the same part of total as it had when it was last resized.
func (r *rollout) share(set *appsv1.ReplicaSet, total int32) int32 {
	recorded, _ := replicasAnnotation(set, maxAnnotation)
	if recorded = cmp.Or(recorded, r.d.Status.Replicas); recorded == 0 {
		return min(replicasOf(set), total)
	}
	return int32(math.Round(float64(replicasOf(set)) * float64(total) / float64(recorded)))
}
