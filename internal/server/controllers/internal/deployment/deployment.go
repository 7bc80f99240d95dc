// Package deployment makes the decisions of the Deployment controller.
package deployment

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/server/controllers/internal/plan"
)

// State is what the controller looks at.
type State struct {
	Deployment *appsv1.Deployment
	// Sets are the Deployment's ReplicaSets. Current is the oldest that has its template, or nil.
	Sets    []*appsv1.ReplicaSet
	Current *appsv1.ReplicaSet
	// Hash is that of the template, and NameTaken says that a ReplicaSet has the [SetName] for it.
	// Both are read only if there is no Current.
	Hash      string
	NameTaken bool
	// OldPodsRun says that a pod of another set than Current has not finished. Only Recreate reads it.
	OldPodsRun bool
}

// rollout is one decision. Its objects are copies, which it changes and then compares with the state's.
type rollout struct {
	State
	on   *feature.Set
	now  time.Time
	step plan.Step

	d       *appsv1.Deployment
	all     []*appsv1.ReplicaSet
	old     []*appsv1.ReplicaSet
	current *appsv1.ReplicaSet
}

// Plan returns the controller's next step.
func Plan(on *feature.Set, state State, now time.Time) plan.Step {
	d := *state.Deployment // only its annotations and its status are changed
	d.Annotations, d.Status = maps.Clone(d.Annotations), *d.Status.DeepCopy()
	r := &rollout{State: state, on: on, now: now, d: &d}
	for _, stored := range state.Sets {
		set := *stored // only its annotations and the top of its spec are replaced
		if r.all = append(r.all, &set); stored == state.Current {
			r.current = &set
		} else {
			r.old = append(r.old, &set)
		}
	}
	r.decide()
	r.writeSets()
	r.writeDeployment()
	return r.step
}

func (r *rollout) decide() {
	r.refreshCurrent()
	if r.d.DeletionTimestamp != nil {
		r.countPods()
		return
	}
	r.notePause()
	if r.d.Spec.Paused || r.rescaled() {
		if r.scale(); r.d.Spec.Paused {
			r.trimHistory()
		}
		r.countPods()
		return
	}

	recreates := r.d.Spec.Strategy.Type == appsv1.RecreateDeploymentStrategyType
	switch {
	case recreates && (desired(r.old) > 0 || existing(r.old) > 0 || r.OldPodsRun):
		for _, set := range active(r.old) {
			r.resize(set, 0)
		}
	case r.current == nil:
		r.createCurrent()
		r.countPods() // from none that are updated, so that the first one is progress
		return
	case replicasOf(r.current) != r.allowedForCurrent():
		r.resize(r.current, r.allowedForCurrent())
	case !recreates && r.shrinkOld():
	case r.complete(&r.Deployment.Status):
		r.trimHistory()
	}
	r.countPods()
	r.noteProgress()
	r.noteFailure()
}

func (r *rollout) replicas() int32 { return ptr.Deref(r.d.Spec.Replicas, 1) }

// limits returns maxSurge and maxUnavailable as numbers of pods.
func (r *rollout) limits() (surge, unavailable int32) {
	rolling := r.d.Spec.Strategy.RollingUpdate
	if rolling == nil || r.d.Spec.Strategy.Type == appsv1.RecreateDeploymentStrategyType {
		return 0, 0
	}
	up, _ := intstr.GetScaledValueFromIntOrPercent(rolling.MaxSurge, int(r.replicas()), true)
	down, _ := intstr.GetScaledValueFromIntOrPercent(rolling.MaxUnavailable, int(r.replicas()), false)
	if up == 0 && down == 0 {
		down = 1 // or the rollout could not start
	}
	return int32(min(up, math.MaxInt32-int(r.replicas()))), int32(min(down, int(r.replicas())))
}

// mostPods is how many pods all sets together may have, and leastAvailable how many must be available.
func (r *rollout) mostPods() int32 {
	surge, _ := r.limits()
	return r.replicas() + surge
}

func (r *rollout) leastAvailable() int32 {
	_, unavailable := r.limits()
	return r.replicas() - unavailable
}

// allowedForCurrent returns the size that the current set may have now.
func (r *rollout) allowedForCurrent() int32 {
	return min(r.replicas(), replicasOf(r.current)+max(r.mostPods()-desired(r.all), 0))
}

// shrinkOld takes from the old sets, oldest first: the pods that are not available, and then
// as many others as can be spared. It reports whether it took any.
func (r *rollout) shrinkOld() bool {
	before, starting := desired(r.old), replicasOf(r.current)-r.current.Status.AvailableReplicas
	room := desired(r.all) - r.leastAvailable() - starting
	if room <= 0 {
		return false
	}
	for _, set := range active(r.old) {
		down := replicasOf(set) - set.Status.AvailableReplicas
		if down < 0 {
			return desired(r.old) < before // its status is from before it last shrank
		}
		if down = min(down, room); down > 0 {
			r.resize(set, replicasOf(set)-down)
			room -= down
		}
	}
	spare := available(r.all) - r.leastAvailable()
	for _, set := range active(r.old) {
		if taken := min(replicasOf(set), spare); taken > 0 {
			r.resize(set, replicasOf(set)-taken)
			spare -= taken
		}
	}
	return desired(r.old) < before
}

// trimHistory deletes the empty sets among those that are beyond revisionHistoryLimit.
func (r *rollout) trimHistory() {
	history := plan.Filter(r.old, func(set *appsv1.ReplicaSet) bool { return set.DeletionTimestamp == nil })
	slices.SortStableFunc(history, func(a, b *appsv1.ReplicaSet) int { return cmp.Compare(revisionOf(a), revisionOf(b)) })
	for _, set := range plan.AllButLast(history, int(ptr.Deref(r.d.Spec.RevisionHistoryLimit, math.MaxInt32))) {
		if replicasOf(set) == 0 && set.Status.Replicas == 0 && set.Status.ObservedGeneration >= set.Generation {
			r.step.Write(plan.Delete, set, "it is beyond revisionHistoryLimit")
		}
	}
}

// WithoutHash returns a template as it is compared: without the label that tells ReplicaSets apart.
func WithoutHash(template corev1.PodTemplateSpec) *corev1.PodTemplateSpec {
	template.Labels = without(template.Labels, appsv1.DefaultDeploymentUniqueLabelKey)
	return &template
}

func replicasOf(set *appsv1.ReplicaSet) int32 {
	if set == nil {
		return 0
	}
	return ptr.Deref(set.Spec.Replicas, 1)
}

func active(sets []*appsv1.ReplicaSet) []*appsv1.ReplicaSet {
	return plan.Filter(sets, func(set *appsv1.ReplicaSet) bool { return replicasOf(set) > 0 })
}

func sum(sets []*appsv1.ReplicaSet, of func(*appsv1.ReplicaSet) int32) (total int32) {
	for _, set := range sets {
		total += of(set)
	}
	return total
}

func desired(sets []*appsv1.ReplicaSet) int32 { return sum(sets, replicasOf) }

func existing(sets []*appsv1.ReplicaSet) int32 {
	return sum(sets, func(set *appsv1.ReplicaSet) int32 { return set.Status.Replicas })
}

func available(sets []*appsv1.ReplicaSet) int32 {
	return sum(sets, func(set *appsv1.ReplicaSet) int32 { return set.Status.AvailableReplicas })
}
