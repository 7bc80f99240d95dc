package statefulset

import "slices"

// pass is one walk of the controller over a state.
type pass struct {
	*state
	Step
	wanted, surplus []member
	// failed is set once a request is refused. The pass then ends before the ordinal limit.
	failed bool
	limit  int64
}

func (s *state) next() Step {
	p := pass{state: s, Step: Step{Actions: slices.Clone(s.ownerChanges), Status: s.count()}, limit: s.end()}
	p.wanted, p.surplus = s.split()
	switch {
	case s.deleting:
		p.Wait = Wait{Reason: waitForDeletion}
	case s.recreate && p.clearOutdated():
	case s.parallel:
		p.inParallel()
	case p.fillNext() || p.shrinkNext():
	default:
		p.roll()
	}
	if len(s.duplicates) > 0 {
		p.wait(s.duplicates[0].Name, waitForMisnamed)
	}
	if len(p.Actions) > 0 {
		p.Wait = Wait{}
	}
	p.Settled = len(p.Actions) == 0 && p.Wait == Wait{}
	return p.Step
}

func (p *pass) inParallel() {
	if p.fillAll(); p.failed {
		return
	}
	p.shrinkAll()
	p.roll()
	p.waitForAny(p.wanted)
	p.waitForAny(p.surplus)
}

func (p *pass) act(op Op, pod, reason string) {
	p.Actions = append(p.Actions, Action{Op: op, Pod: pod, Reason: reason})
}

func (p *pass) create(ordinal int64) {
	name := p.podName(ordinal)
	switch obstacle, blocked := p.obstacles[ordinal]; {
	case !blocked:
		p.Actions = append(p.Actions, Action{Op: OpCreate, Pod: name, Revision: p.revisionFor(ordinal), Reason: becauseMissing})
	case obstacle.fails:
		p.fail(ordinal, name, obstacle.reason)
	default:
		p.wait(name, obstacle.reason)
	}
}

func (p *pass) delete(pod member, reason string) { p.act(OpDelete, pod.Name, reason) }

// wait blames a pod, unless the step has found another to blame.
func (p *pass) wait(pod, reason string) {
	if p.Wait == (Wait{}) {
		p.Wait = Wait{Pod: pod, Reason: reason}
	}
}

// waitFor blames an unavailable pod.
func (p *pass) waitFor(pod member) {
	switch {
	case pod.Terminating:
		p.wait(pod.Name, waitForTermination)
	case pod.ready():
		p.wait(pod.Name, waitForAge)
	case pod.finished():
		p.wait(pod.Name, waitForFinished)
	case p.outdated(pod):
		p.wait(pod.Name, waitForOutdated)
	default:
		p.wait(pod.Name, waitForReadiness)
	}
}

func (p *pass) waitForAny(pods []member) {
	if i := slices.IndexFunc(pods, func(pod member) bool { return !pod.available() }); i >= 0 {
		p.waitFor(pods[i])
	}
}

// keep deals with a pod in range.
func (p *pass) keep(pod member) {
	switch {
	case !pod.finished():
		p.syncUnfinished(pod)
	case !pod.Terminating:
		p.delete(pod, becauseFinished)
	case !p.parallel:
		p.waitFor(pod)
	}
}

// fillNext goes up to the lowest ordinal that has no sound and available pod, and
// reports whether there is one.
func (p *pass) fillNext() bool {
	ordinal := p.start
	for _, pod := range p.wanted {
		if pod.ordinal != ordinal {
			break
		}
		if ordinal++; pod.flaws == 0 && pod.available() {
			continue
		}
		if p.keep(pod); p.failed || !pod.available() {
			return true
		}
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
	p.ownSurplusClaims()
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

// fillAll creates every missing pod, and deals with every other one in range.
func (p *pass) fillAll() {
	missing := p.replicas - int64(len(p.wanted))
	left := min(missing, MaxCreations)
	p.Actions = slices.Grow(p.Actions, int(left))

	ordinal := p.start
	createUpTo := func(end int64) {
		for ; ordinal < min(end, p.limit) && left > 0; ordinal, left = ordinal+1, left-1 {
			p.create(ordinal)
		}
	}
	for _, pod := range p.wanted {
		if createUpTo(pod.ordinal); pod.ordinal >= p.limit {
			break
		}
		p.keep(pod)
		ordinal = pod.ordinal + 1
	}
	createUpTo(p.end())
	p.Truncated = missing > MaxCreations && !p.failed
}

func (p *pass) shrinkAll() {
	p.ownSurplusClaims()
	for _, pod := range slices.Backward(p.surplus) {
		if !pod.Terminating {
			p.delete(pod, becauseSurplus)
		}
	}
}

// ownSurplusClaims comes before any surplus pod is deleted, so that its claims can go with it.
func (p *pass) ownSurplusClaims() {
	for _, pod := range slices.Backward(p.surplus) {
		p.ownClaims(pod)
	}
}
