package statefulset

import (
	"math/bits"

	corev1 "k8s.io/api/core/v1"
)

// flaws are what the controller finds wrong with a pod of the set.
type flaws uint8

const (
	misnamed      flaws = 1 << iota // its ordinal has a leading zero
	mislabelled                     // the label with its name is wrong
	lacksVolume                     // of a claim template
	lacksClaim                      // one of its claims does not exist
	misownedClaim                   // one has other owners than the retention policy asks for
)

// obstacle keeps the controller from creating the pod of an ordinal.
type obstacle struct {
	reason string
	// fails says that the controller tries and gets an error, which ends its pass.
	fails bool
	// terminating says that it is a claim that is being deleted.
	terminating bool
	// temporary says that it goes away by itself once the ordinal has no pod.
	temporary bool
}

// syncUnfinished deals with a pod in range that has not finished.
func (p *pass) syncUnfinished(pod member) {
	if pod.Phase == corev1.PodPending && !p.createClaims(pod) {
		return
	}
	if !p.parallel && !pod.available() {
		p.waitFor(pod)
		return
	}
	if pod.has(lacksVolume) && !p.createClaims(pod) {
		return
	}
	p.ownClaims(pod)
	switch {
	case pod.has(misnamed):
		p.fail(pod.ordinal, pod.Name, waitForMisnamed)
	case pod.has(lacksVolume):
		p.fail(pod.ordinal, pod.Name, waitForVolume)
	case pod.has(mislabelled):
		p.act(OpRelabel, pod.Name, becauseMislabelled)
	}
}

// createClaims creates the missing claims of a pod, and reports whether all are then usable.
func (p *pass) createClaims(pod member) bool {
	action := Action{Op: OpCreateClaims, Pod: pod.Name, Reason: becauseNoClaim}
	if last := len(p.Actions) - 1; pod.has(lacksClaim) && (last < 0 || p.Actions[last] != action) {
		p.Actions = append(p.Actions, action)
	}
	obstacle := p.obstacles[pod.ordinal]
	if obstacle.terminating {
		p.fail(pod.ordinal, pod.Name, obstacle.reason)
	}
	return !obstacle.terminating
}

func (p *pass) ownClaims(pod member) {
	if pod.has(misownedClaim) {
		p.act(OpOwnClaims, pod.Name, becauseMisowned)
	}
}

// fail notes a request that the server refuses. Under Parallel the controller works on
// the ordinals in batches of 1, 2, 4 and so on, and finishes the one that it is in.
func (p *pass) fail(ordinal int64, pod, reason string) {
	if !p.failed {
		p.failed, p.Wait = true, Wait{Pod: pod, Reason: reason}
		p.limit = min(p.limit, p.start+1<<bits.Len64(uint64(ordinal-p.start+1))-1)
	}
}
