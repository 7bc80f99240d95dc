package statefulset

import (
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// MaxPreviewPods caps both the replicas and the existing pods of a [Preview],
// which may take two steps for each pod, and looks at every pod in every step.
const MaxPreviewPods = 5_000

// Preview returns a whole rollout or scaling, wave by wave: the steps that
// [Plan] would give from now on. Each has actions but the last, which is settled
// or names the pod that the set is stuck on.
//
// Between two waves, terminating pods go away and the others become available.
// The exception is a given pod that has finished, or is outdated and not ready as
// after a bad release. It stays so, which shows whether the controller gets past it.
//
// To preview a new template, give a copy of the set any new status.updateRevision.
func Preview(set *StatefulSet, pods []Pod, now time.Time, opts ...Option) ([]Step, error) {
	s, err := observe(set, slices.Clone(pods), now, opts)
	if err != nil {
		return nil, err
	}
	return s.preview()
}

func (s *state) preview() ([]Step, error) {
	if n := max(s.replicas, int64(len(s.pods))); n > MaxPreviewPods {
		return nil, fmt.Errorf("cannot preview %d pods: the limit is %d; use Plan for one step at a time", n, MaxPreviewPods)
	}
	var waves []Step
	for {
		step := s.next()
		if len(waves) > 0 && slices.Equal(step.Actions, waves[len(waves)-1].Actions) {
			return append(waves, Step{Status: step.Status, Wait: Wait{Pod: step.Actions[0].Pod, Reason: waitForLoop}}), nil
		}
		created := s.apply(step.Actions)
		// The controller writes a status while the deleted pods terminate, and
		// revisionFor depends on it.
		s.setStatus(step.Status)
		s.setStatus(s.count())
		changed := s.settle(created)

		switch {
		case len(step.Actions) > 0:
			waves = append(waves, step)
		case !changed:
			return append(waves, step), nil
		}
	}
}

// apply carries out actions, and returns the pods that they create.
func (s *state) apply(actions []Action) (created []*Pod) {
	s.ownerChanges = nil
	for _, action := range actions {
		if action.Op == OpRelease {
			continue
		}
		ordinal, _, _ := s.parseOrdinal(action.Pod)
		i := s.search(ordinal)
		if action.Op == OpCreate {
			pod := &Pod{Name: action.Pod, Revision: action.Revision, Phase: corev1.PodPending}
			s.pods = slices.Insert(s.pods, i, member{Pod: pod, ordinal: ordinal})
			created = append(created, pod)
			continue
		}
		for _, pods := range [][]member{s.pods[i:], s.duplicates} {
			if j := slices.IndexFunc(pods, func(pod member) bool { return pod.Name == action.Pod }); j >= 0 {
				pods[j].applyOp(action.Op)
			}
		}
	}
	return created
}

func (m *member) applyOp(op Op) {
	switch op {
	case OpDelete:
		m.Terminating = true
	case OpRelabel:
		m.flaws &^= mislabelled
	case OpCreateClaims:
		m.flaws &^= lacksClaim
	case OpOwnClaims:
		m.flaws &^= misownedClaim
	default:
	}
}

// settle lets time pass, and reports whether that changed any pod.
func (s *state) settle(created []*Pod) bool {
	for _, pod := range created {
		pod.Phase, pod.Ready = corev1.PodRunning, true
	}
	changed := s.removeTerminating()
	for i, pod := range s.pods {
		if pod.Phase == corev1.PodPending && s.obstacles[pod.ordinal].terminating {
			continue // no node takes it
		}
		if !pod.available() && !pod.finished() && (pod.ready() || !s.outdated(pod)) {
			pod.Phase, pod.Ready = corev1.PodRunning, true
			s.pods[i].readyLongEnough, s.pods[i].countsAsUp = true, true
			changed = true
		}
	}
	return changed
}

// removeTerminating reports whether any pod or obstacle has gone.
func (s *state) removeTerminating() bool {
	before := len(s.pods) + len(s.duplicates) + len(s.obstacles)
	terminating := func(pod member) bool { return pod.Terminating }
	s.pods, s.duplicates = slices.DeleteFunc(s.pods, terminating), slices.DeleteFunc(s.duplicates, terminating)
	maps.DeleteFunc(s.obstacles, func(ordinal int64, o obstacle) bool {
		i := s.search(ordinal)
		return o.temporary && (i == len(s.pods) || s.pods[i].ordinal != ordinal)
	})
	return len(s.pods)+len(s.duplicates)+len(s.obstacles) < before
}
