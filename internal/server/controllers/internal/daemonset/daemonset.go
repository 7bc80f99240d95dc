// Package daemonset makes the decisions of the DaemonSet controller.
package daemonset

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kuberules/kuberules/internal/server/controllers/internal/plan"
	"github.com/kuberules/kuberules/internal/server/controllers/internal/scheduler"
	"github.com/kuberules/kuberules/internal/value/podstate"
	"github.com/kuberules/kuberules/internal/value/quantity"
)

// State is what the controller looks at.
type State struct {
	Set   *appsv1.DaemonSet
	Pods  []*corev1.Pod
	Nodes []*corev1.Node
	// Hash is that of the revision with the set's template.
	Hash string
}

// nodePods is a node, and the set's pods on it.
type nodePods struct {
	node string
	// wanted says that the node is to get a pod, and tolerated that it may keep one.
	wanted, tolerated bool
	// pods has those with a node first, and then the older. live are the active ones.
	pods, live []*corev1.Pod
}

// run is one decision.
type run struct {
	State
	nodes     []nodePods
	strays    []*corev1.Pod // wait for a node that does not exist
	available plan.Availability
	desired   int
	// At most one of these is used: a surge replaces a pod before it deletes it.
	maxSurge, maxUnavailable int

	step plan.Step
}

func newRun(state State, now time.Time) *run {
	s := &run{State: state, available: plan.Availability{MinReadySeconds: state.Set.Spec.MinReadySeconds, Now: now}}
	byNode := map[string][]*corev1.Pod{}
	for _, pod := range state.Pods {
		if pod.DeletionTimestamp == nil || !podstate.Finished(pod) {
			byNode[targetOf(pod)] = append(byNode[targetOf(pod)], pod)
		}
	}
	sample := s.newPod()
	for _, node := range state.Nodes {
		p := nodePods{node: node.Name, pods: byNode[node.Name]}
		slices.SortStableFunc(p.pods, func(a, b *corev1.Pod) int { return cmp.Compare(len(b.Spec.NodeName), len(a.Spec.NodeName)) })
		p.live = plan.Filter(p.pods, podstate.Active)
		p.tolerated = scheduler.Selects(sample, node) && !scheduler.HasUntoleratedTaint(sample, node.Spec.Taints, corev1.TaintEffectNoExecute)
		if p.wanted = p.tolerated && !scheduler.HasUntoleratedTaint(sample, node.Spec.Taints, corev1.TaintEffectNoSchedule); p.wanted {
			s.desired++
		}
		s.nodes = append(s.nodes, p)
		delete(byNode, node.Name)
	}
	slices.SortFunc(s.nodes, func(a, b nodePods) int { return strings.Compare(a.node, b.node) })
	delete(byNode, "")
	for _, node := range slices.Sorted(maps.Keys(byNode)) {
		s.strays = append(s.strays, plan.Filter(byNode[node], func(pod *corev1.Pod) bool { return pod.Spec.NodeName == "" })...)
	}

	if strategy := state.Set.Spec.UpdateStrategy; strategy.Type == appsv1.RollingUpdateDaemonSetStrategyType && strategy.RollingUpdate != nil {
		s.maxSurge, _ = intstr.GetScaledValueFromIntOrPercent(strategy.RollingUpdate.MaxSurge, max(s.desired, 1), true)
		s.maxUnavailable, _ = intstr.GetScaledValueFromIntOrPercent(strategy.RollingUpdate.MaxUnavailable, s.desired, true)
		s.maxUnavailable = max(s.maxUnavailable, 1)
	}
	return s
}

// Plan gives each node its pod, and once that is done takes a rolling update a step further.
// A cluster picks the next node at random. Here they go by name.
func Plan(state State, now time.Time) plan.Step {
	s := newRun(state, now)
	for _, p := range s.nodes {
		s.keepOnePod(p)
	}
	s.remove("its node does not exist", s.strays...)
	switch {
	case len(s.step.Writes) > 0:
	case s.maxSurge > 0:
		s.surge()
	case s.maxUnavailable > 0:
		s.roll()
	}
	return s.step
}

// NeedsChange reports whether a pod must come or go on one of the state's nodes.
func NeedsChange(state State) bool {
	return slices.ContainsFunc(newRun(state, time.Time{}).nodes, func(p nodePods) bool {
		return p.wanted && len(p.pods) == 0 || !p.tolerated && len(p.pods) > 0
	})
}

func (s *run) keepOnePod(p nodePods) {
	if !p.tolerated {
		s.remove("its node is not to have one", p.pods...)
		return
	}
	s.remove("it has ended", plan.Filter(p.pods, podstate.Finished)...)
	switch updated, old := s.split(p.live); {
	case len(p.live) == 0:
		if p.wanted && (len(p.pods) == 0 || s.maxSurge > 0) {
			s.create(p.node)
		}
	case s.maxSurge == 0:
		s.remove("its node has an older one", p.live[1:]...)
	default:
		s.remove("its node has an older one", slices.Concat(updated[min(len(updated), 1):], old[min(len(old), 1):])...)
		if len(old) > 0 && len(updated) > 0 && (!podstate.Ready(old[0]) || s.available.Has(updated[0])) {
			s.remove("its node has an updated one", old[0])
		}
	}
}

// roll deletes the old pods that are down anyway, and as many others as maxUnavailable allows.
func (s *run) roll() {
	room := s.maxUnavailable
	var candidates []*corev1.Pod
	for _, p := range s.nodes {
		switch _, old := s.split(p.live); {
		case !p.wanted && len(p.pods) == 0:
		case len(p.live) != 1 || !s.available.Has(p.live[0]):
			room--
			s.remove("it is outdated, and not available", old...)
		default:
			candidates = append(candidates, old...)
		}
	}
	s.remove("it is outdated", candidates[:min(max(room, 0), len(candidates))]...)
}

// surge puts an updated pod beside each old one that is down, and beside as many others as maxSurge allows.
func (s *run) surge() {
	room := s.maxSurge
	var candidates []string
	for _, p := range s.nodes {
		switch updated, old := s.split(p.live); {
		case len(old) == 0:
		case len(updated) > 0:
			room--
		case !p.wanted:
			s.remove("it is outdated, and its node is to get no other", old...)
		case !s.available.Has(old[0]):
			s.create(p.node)
		default:
			candidates = append(candidates, p.node)
		}
	}
	for _, node := range candidates[:min(max(room, 0), len(candidates))] {
		s.create(node)
	}
}

func (s *run) split(pods []*corev1.Pod) (updated, old []*corev1.Pod) {
	return plan.Filter(pods, s.isUpdated), plan.Filter(pods, func(pod *corev1.Pod) bool { return !s.isUpdated(pod) })
}

func (s *run) remove(reason string, pods ...*corev1.Pod) {
	for _, pod := range pods {
		if pod.DeletionTimestamp == nil {
			s.step.Write(plan.Delete, pod, "%s", reason)
		}
	}
}

func (s *run) create(node string) {
	s.step.Write(plan.Create, pinned(s.newPod(), node), "for the node %s", node)
}

// Status writes the set's status.
func Status(state State, now time.Time) plan.Step {
	s, set := newRun(state, now), *state.Set
	set.Status = appsv1.DaemonSetStatus{
		ObservedGeneration: set.Generation, DesiredNumberScheduled: int32(s.desired),
		CollisionCount: set.Status.CollisionCount, Conditions: set.Status.Conditions,
	}
	status := &set.Status
	for _, p := range s.nodes {
		switch {
		case len(p.pods) == 0:
		case !p.wanted:
			status.NumberMisscheduled++
		default:
			status.CurrentNumberScheduled++
			status.NumberReady += plan.Count(p.pods[:1], podstate.Ready)
			status.NumberAvailable += plan.Count(p.pods[:1], s.available.Has)
			status.UpdatedNumberScheduled += plan.Count(p.pods[:1], s.isUpdated)
		}
	}
	status.NumberUnavailable = status.DesiredNumberScheduled - status.NumberAvailable

	const counts = "of %d nodes, %d have an updated pod and %d an available one"
	if !quantity.DeepEqual(status, &state.Set.Status) {
		s.step.Write(plan.UpdateStatus, &set, counts, s.desired, status.UpdatedNumberScheduled, status.NumberAvailable)
	}
	if len(state.Nodes) == 0 {
		s.step.Wait("there is no node")
	} else if status.NumberUnavailable > 0 || s.maxUnavailable > 0 && status.UpdatedNumberScheduled < status.DesiredNumberScheduled {
		s.step.Wait(counts, s.desired, status.UpdatedNumberScheduled, status.NumberAvailable)
	}
	s.step.WakeAt(s.available.Next(state.Pods))
	return s.step
}
