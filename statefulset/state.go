package statefulset

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/rules/setspec"
)

// state is all that the controller's next step depends on.
type state struct {
	settings
	features feature.Set
	deleting bool
	status   Status
	// current and update are the status's revisions, each standing in for the
	// other where that is empty.
	current, update string
	now             time.Time
	// readyBy is when a pod must have become ready to be available now.
	readyBy time.Time

	pods []member // by ascending ordinal
	// duplicates are misnamed pods whose ordinal another pod has. They are only counted.
	duplicates []member

	// Only [Objects] show these.
	ownerChanges []Action
	obstacles    map[int64]obstacle
}

// member is a pod of the set.
type member struct {
	*Pod
	ordinal int64
	// readyLongEnough says that the Ready condition has held for minReadySeconds, whatever
	// the phase, and whether or not the pod terminates.
	readyLongEnough bool
	// countsAsUp is readyLongEnough, or before 1.34 running and ready.
	countsAsUp bool
	flaws      flaws
}

func (m member) has(f flaws) bool { return m.flaws&f != 0 }
func (m member) ready() bool      { return m.Phase == corev1.PodRunning && m.Ready }
func (m member) finished() bool   { return m.Phase == corev1.PodFailed || m.Phase == corev1.PodSucceeded }
func (m member) available() bool  { return m.ready() && m.readyLongEnough && !m.Terminating }

// down is the controller's test when it weighs one pod against others. Unlike
// available, it trusts a Ready condition that the phase belies, or before 1.34 a young pod.
func (m member) down() bool { return !m.countsAsUp || m.Terminating }

func byOrdinal(a, b member) int { return cmp.Compare(a.ordinal, b.ordinal) }

func observe(set *StatefulSet, pods []Pod, now time.Time, opts []Option) (*state, error) {
	s, err := newState(set, now, opts)
	if err != nil {
		return nil, err
	}
	s.pods = make([]member, 0, len(pods))
	for i := range pods {
		if ordinal, padded, ours := s.parseOrdinal(pods[i].Name); ours {
			s.pods = append(s.pods, s.member(&pods[i], ordinal, padded))
		}
	}
	return s, s.sortPods()
}

// newState returns a state without pods.
func newState(set *StatefulSet, now time.Time, opts []Option) (*state, error) {
	s := &state{features: featuresOf(opts), now: now}
	var err error
	if s.settings, err = readNamed(set, setspec.AllowedBy(&s.features)); err != nil {
		return nil, err
	}
	if err := notNegative("status.currentReplicas", int64(set.Status.CurrentReplicas)); err != nil {
		return nil, err
	}
	s.deleting = set.DeletionTimestamp != nil
	s.setStatus(set.Status)
	s.status.ObservedGeneration = set.Generation
	s.readyBy = now.Add(-time.Duration(s.minReadySeconds) * time.Second)
	return s, nil
}

func (s *state) setStatus(status Status) {
	s.status = status
	s.current = cmp.Or(status.CurrentRevision, status.UpdateRevision)
	s.update = cmp.Or(status.UpdateRevision, status.CurrentRevision)
}

func (s *state) member(pod *Pod, ordinal int64, padded bool) member {
	m := member{Pod: pod, ordinal: ordinal}
	m.readyLongEnough = pod.Ready && (s.minReadySeconds == 0 || !pod.ReadySince.IsZero() && !pod.ReadySince.After(s.readyBy))
	if m.countsAsUp = m.ready(); m.countsAsUp != m.readyLongEnough && s.features.On(feature.UpdateWaitsForAvailable) {
		m.countsAsUp = m.readyLongEnough
	}
	if padded && s.features.On(feature.PaddedOrdinalStopsSet) {
		m.flaws = misnamed
	}
	return m
}

// sortPods orders the pods, and sets the duplicates aside.
func (s *state) sortPods() error {
	if s.ascending() {
		return nil
	}
	slices.SortFunc(s.pods, func(a, b member) int {
		if a.ordinal != b.ordinal {
			return byOrdinal(a, b)
		}
		return cmp.Compare(len(a.Name), len(b.Name))
	})
	kept := s.pods[:0]
	var previous member
	for i, pod := range s.pods {
		switch {
		case i == 0 || pod.ordinal != previous.ordinal:
			kept = append(kept, pod)
		case pod.Name == previous.Name:
			return fmt.Errorf("the pod %q is given twice", pod.Name)
		case s.inRange(pod.ordinal):
			s.duplicates = append(s.duplicates, pod)
		default:
			kept = append(kept, pod)
		}
		previous = pod
	}
	s.pods = kept
	return nil
}

// ascending reports whether the pods are in order, and each has an ordinal of its own.
func (s *state) ascending() bool {
	for i := 1; i < len(s.pods); i++ {
		if s.pods[i].ordinal <= s.pods[i-1].ordinal {
			return false
		}
	}
	return true
}

// search returns where the pod of an ordinal is in s.pods, or would be.
func (s *state) search(ordinal int64) int {
	i, _ := slices.BinarySearchFunc(s.pods, member{ordinal: ordinal}, byOrdinal)
	return i
}

// split returns the pods in the range and the surplus ones, each ascending.
func (s *state) split() (wanted, surplus []member) {
	low, high := s.search(s.start), s.search(s.end())
	return s.pods[low:high], slices.Concat(s.pods[:low], s.pods[high:])
}

func (s *state) outdated(pod member) bool {
	return s.status.UpdateRevision != "" && pod.Revision != s.update
}

// revisionFor returns the revision that a missing pod is made at.
func (s *state) revisionFor(ordinal int64) string {
	kept := s.partition
	if s.noPartition {
		kept = int64(s.status.CurrentReplicas)
	}
	if ordinal < s.start+kept {
		return s.current
	}
	return s.update
}

// count returns the status that the controller would write for the pods.
func (s *state) count() Status {
	status := *s.status.DeepCopy()
	status.Replicas, status.CurrentRevision = int32(len(s.pods)+len(s.duplicates)), s.current
	status.ReadyReplicas, status.AvailableReplicas, status.CurrentReplicas, status.UpdatedReplicas = 0, 0, 0, 0
	for _, pods := range [][]member{s.pods, s.duplicates} {
		for _, pod := range pods {
			ready := pod.ready()
			status.ReadyReplicas += oneIf(ready)
			status.AvailableReplicas += oneIf(ready && pod.readyLongEnough)
			status.CurrentReplicas += oneIf(!pod.Terminating && pod.Revision == s.current)
			status.UpdatedReplicas += oneIf(!pod.Terminating && pod.Revision == s.update)
		}
	}
	// The rollout ends by counts alone: which ordinals they are does not matter.
	n := int32(s.replicas)
	complete := status.Replicas == n && status.UpdatedReplicas == n && status.ReadyReplicas == n
	if complete && (!s.onDelete || s.features.On(feature.OnDeleteCompletes)) {
		status.CurrentRevision, status.CurrentReplicas = s.update, n
	}
	if s.recreate {
		s.noteRecreate(&status, complete)
	}
	return status
}

func oneIf(condition bool) int32 {
	if condition {
		return 1
	}
	return 0
}
