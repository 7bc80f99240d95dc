package controllers

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/release/feature"
)

// controller is a row with its work queue.
type controller struct {
	row
	on    *feature.Set
	cache *cache
	// queue holds each object at most once.
	queue  []ref
	queued map[ref]bool
	// waits, failures and saved carry the results of a pass over an object to the next one.
	waits    map[ref]wait
	failures map[ref]int
	saved    map[ref]any
}

func matchesKind(wanted, kind schema.GroupKind) bool { return wanted.Empty() || wanted == kind }

// notice queues the objects that a change concerns. old is the zero value for a creation, and next for a removal.
func (c *controller) notice(at ref, old, next kinds.Object) {
	if matchesKind(c.kind, at.kind) {
		if c.enqueue(at); next.Typed == nil {
			delete(c.saved, at) // another object of that name may come before the next pass
		}
	}
	for _, w := range c.wakers {
		if !matchesKind(w.kind, at.kind) || w.when != nil && !w.when(old.Typed, next.Typed) {
			continue
		}
		for _, state := range []kinds.Object{old, next} {
			if state.Typed != nil {
				c.wake(w.find(c, state))
			}
		}
	}
}

func (c *controller) wake(refs []ref) {
	for _, r := range refs {
		if matchesKind(c.kind, r.kind) && c.cache.entries[r] != nil {
			c.enqueue(r)
		}
	}
}

func (c *controller) enqueue(r ref) {
	if !c.queued[r] {
		c.queued[r], c.queue = true, append(c.queue, r)
	}
}
