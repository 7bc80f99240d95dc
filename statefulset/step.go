package statefulset

import (
	"slices"

	"github.com/kuberules/kuberules/internal/feature"
)

// The reasons for actions.
const (
	becauseMissing  = "the ordinal has no pod"
	becauseFinished = "the pod has failed or succeeded, and must be made again"
	becauseSurplus  = "the ordinal is outside the set's range"
	becauseOutdated = "the pod is not at the update revision"
)

// pass is one walk of the controller over a state.
type pass struct {
	*state
	Step
	wanted, surplus []member
}

func (s *state) next() Step {
	p := pass{state: s, Step: Step{Status: s.count()}}
	p.wanted, p.surplus = s.split()
	switch {
	case s.deleting:
		p.Wait = Wait{Reason: "the set is being deleted, so only its status is kept up"}
	case s.parallel:
		p.fillAll()
		p.shrinkAll()
		p.roll()
		p.waitForAny(p.wanted)
		p.waitForAny(p.surplus)
	case p.fillNext() || p.shrinkNext():
	default:
		p.roll()
	}
	p.Settled = p.idle()
	return p.Step
}

func (p *pass) idle() bool { return len(p.Actions) == 0 && p.Wait == Wait{} }

func (p *pass) create(ordinal int64) {
	p.Actions = append(p.Actions, Action{Op: OpCreate, Pod: p.podName(ordinal), Revision: p.revisionFor(ordinal), Reason: becauseMissing})
}

func (p *pass) delete(pod member, reason string) {
	p.Actions = append(p.Actions, Action{Op: OpDelete, Pod: pod.Name, Reason: reason})
}

// waitFor blames an unavailable pod, unless the step has found work or another
// pod to blame.
func (p *pass) waitFor(pod member) {
	if !p.idle() {
		return
	}
	p.Wait.Pod = pod.Name
	switch {
	case pod.Terminating:
		p.Wait.Reason = "the pod is terminating"
	case pod.ready():
		p.Wait.Reason = "the pod has not been ready for minReadySeconds yet"
	case pod.finished():
		p.Wait.Reason = "the pod has failed or succeeded, and blocks the scale-down until someone deletes it"
	case p.outdated(pod):
		p.Wait.Reason = "the pod is not running and ready, and is of an old revision: if it never will be ready, delete it"
	default:
		p.Wait.Reason = "the pod is not running and ready"
	}
}

func (p *pass) waitForAny(pods []member) {
	if i := slices.IndexFunc(pods, func(pod member) bool { return !pod.available() }); i >= 0 {
		p.waitFor(pods[i])
	}
}

// fillNext deals with the lowest ordinal that has no available pod, and reports
// whether there is one.
func (p *pass) fillNext() bool {
	ordinal := p.start
	for _, pod := range p.wanted {
		switch {
		case pod.ordinal != ordinal:
			p.create(ordinal)
		case pod.finished() && !pod.Terminating:
			p.delete(pod, becauseFinished)
		case !pod.available():
			p.waitFor(pod)
		default:
			ordinal++
			continue
		}
		return true
	}
	if ordinal < p.end() {
		p.create(ordinal)
	}
	return ordinal < p.end()
}

// shrinkNext deals with the highest surplus pod, and reports whether there is one.
// If that is unavailable, it is deleted only as the one surplus pod that is down.
func (p *pass) shrinkNext() bool {
	if len(p.surplus) == 0 {
		return false
	}
	last := len(p.surplus) - 1
	highest, firstDown := p.surplus[last], slices.IndexFunc(p.surplus, member.down)
	switch {
	case highest.available(), firstDown == last && !highest.Terminating:
		p.delete(highest, becauseSurplus)
	case highest.Terminating, !highest.down():
		p.waitFor(highest)
	default:
		p.waitFor(p.surplus[firstDown])
	}
	return true
}

// fillAll creates every missing pod, and deletes every finished one.
func (p *pass) fillAll() {
	missing := p.replicas - int64(len(p.wanted))
	p.Truncated = missing > MaxCreations
	left := min(missing, MaxCreations)
	p.Actions = slices.Grow(p.Actions, int(left))

	ordinal := p.start
	createUpTo := func(end int64) {
		for ; ordinal < end && left > 0; ordinal, left = ordinal+1, left-1 {
			p.create(ordinal)
		}
	}
	for _, pod := range p.wanted {
		createUpTo(pod.ordinal)
		if pod.finished() && !pod.Terminating {
			p.delete(pod, becauseFinished)
		}
		ordinal = pod.ordinal + 1
	}
	createUpTo(p.end())
}

func (p *pass) shrinkAll() {
	for _, pod := range slices.Backward(p.surplus) {
		if !pod.Terminating {
			p.delete(pod, becauseSurplus)
		}
	}
}

// roll deletes the outdated pods whose turn has come.
func (p *pass) roll() {
	switch {
	case p.onDelete:
	case !p.features.On(feature.MaxUnavailableStatefulSet):
		p.rollOne()
	default:
		p.rollWithinBudget()
	}
}

// rollWithinBudget charges the budget for every pod that is missing or down,
// below the partition too, and again for each outdated pod that it takes.
func (p *pass) rollWithinBudget() {
	left := p.maxUnavailable.of(p.replicas, RoundDown) - p.replicas
	for _, pod := range p.wanted {
		left += int64(oneIf(!pod.down()))
	}
	for _, pod := range slices.Backward(p.wanted) {
		if left <= 0 || pod.ordinal < p.firstUpdated() {
			return
		}
		if p.outdated(pod) && !pod.Terminating {
			p.replace(pod)
			left--
		}
	}
}

// rollOne walks down from the top, past pods that are updated and not down.
func (p *pass) rollOne() {
	ordinal, rest := p.end()-1, p.wanted
	for ; ordinal >= p.firstUpdated(); ordinal, rest = ordinal-1, rest[:len(rest)-1] {
		if len(rest) == 0 || rest[len(rest)-1].ordinal != ordinal {
			p.replaceCreated(ordinal)
			return
		}
		switch pod := rest[len(rest)-1]; {
		case p.outdated(pod) && !pod.Terminating:
			p.replace(pod)
			return
		case pod.down():
			p.waitFor(pod)
			return
		}
	}
}

// replaceCreated deletes a pod that fillAll has just made at the old revision.
func (p *pass) replaceCreated(ordinal int64) {
	pod := member{Pod: &Pod{Name: p.podName(ordinal), Revision: p.revisionFor(ordinal)}}
	if !p.Truncated && p.outdated(pod) {
		p.delete(pod, becauseOutdated)
	}
}

// replace leaves out a finished pod, which fillAll has deleted already.
func (p *pass) replace(pod member) {
	if !pod.finished() {
		p.delete(pod, becauseOutdated)
	}
}
