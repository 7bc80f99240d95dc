package controllers

import (
	"context"
	"slices"
	"sync"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/server"
	"github.com/kuberules/kuberules/internal/server/controllers/internal/kubelet"
	"github.com/kuberules/kuberules/internal/server/controllers/internal/plan"
	"github.com/kuberules/kuberules/internal/server/controllers/internal/templatehash"
)

// Options are those of a [Manager].
type Options struct {
	// Names are the controllers to run, as [Select] returns them.
	Names []string
	// Features are those of the controllers. Nil stands for the server's.
	Features *feature.Set
	// Send carries a write to the server. Nil sends it there directly.
	Send func(context.Context, Write) error
	// Bare is for a fake, whose tests create only the objects that they are about: a pod
	// starts without its ConfigMaps and Secrets.
	Bare bool
}

// Write is a request of a controller. Verb and Reason are for a log.
type Write struct {
	server.Request
	// Subject is the object that is sent or deleted. It must not be changed.
	Subject                  kinds.Object
	Controller, Verb, Reason string
}

// Manager runs controllers when it is told to. It starts no goroutine, and is not safe
// for concurrent use; the server may be written to at any time.
type Manager struct {
	server *server.Server
	opts   Options
	on     feature.Set
	cache  *cache
	rows   []*controller
	timers timers
	stop   func()

	// mu guards changes, which are those that the cache has yet to see. changed gets a signal for each.
	mu      sync.Mutex
	changes []server.Change
	changed chan struct{}

	hasher      *templatehash.Hasher
	outcomes    func(*corev1.Pod) Outcome
	addresses   uint32
	certificate func() (string, error)
}

// New returns a manager whose first step syncs all of the server's objects.
func New(srv *server.Server, opts Options) *Manager {
	m := &Manager{
		server: srv, opts: opts, on: ptr.Deref(opts.Features, srv.Settings().Features),
		cache:   &cache{entries: map[ref]*entry{}, index: map[term][]*entry{}},
		changed: make(chan struct{}, 1), certificate: sync.OnceValues(func() (string, error) { return newCertificate(srv.Now()) }),
	}
	m.hasher = templatehash.New(m.on)
	for _, r := range table() {
		if m.runs(r.name) {
			m.rows = append(m.rows, &controller{row: r, on: &m.on, cache: m.cache, queued: map[ref]bool{}, waits: map[ref]wait{}, failures: map[ref]int{}, saved: map[ref]any{}})
		}
	}
	m.stop = srv.Follow(m.note)
	return m
}

// Close stops following the server.
func (m *Manager) Close() { m.stop() }

func (m *Manager) runs(name string) bool { return slices.Contains(m.opts.Names, name) }

// note runs under the server's lock.
func (m *Manager) note(change server.Change) {
	m.mu.Lock()
	m.changes = append(m.changes, change)
	m.mu.Unlock()
	m.signal()
}

func (m *Manager) signal() {
	select {
	case m.changed <- struct{}{}:
	default:
	}
}

// catchUp brings the cache up to date, and queues what the changes concern.
func (m *Manager) catchUp() {
	m.mu.Lock()
	changes := m.changes
	m.changes = nil
	m.mu.Unlock()

	for _, change := range changes {
		at := refOf(change.New.Object)
		old, next := m.cache.find(at), change.New.Object
		if change.Removed {
			m.cache.remove(at)
			next = kinds.Object{}
		} else {
			m.cache.put(next)
		}
		for _, c := range m.rows {
			c.notice(at, old, next)
		}
	}
}

// Populate creates what the stand-ins bring to a cluster: nodes, and a StorageClass.
func (m *Manager) Populate(ctx context.Context) error {
	for _, c := range m.rows {
		if c.initial != nil {
			p := m.newPass(ctx, c, ref{})
			if p.do(c.initial()); p.err != nil {
				return p.err
			}
		}
	}
	return nil
}

// Step has each controller pass over the objects that are in its queue when its turn comes.
//
// A write that fails is tried again: at once if someone else has written first, and otherwise
// later and later. If the server has not refused it as invalid or forbidden, Step also ends
// with its error, and the next goes on from there.
func (m *Manager) Step(ctx context.Context) error {
	m.timers.fire(m.server.Now())
	for _, c := range m.rows {
		m.catchUp()
		for range len(c.queue) {
			if err := ctx.Err(); err != nil {
				return err
			}
			next := c.queue[0]
			c.queue = c.queue[1:]
			delete(c.queued, next)
			if err := m.newPass(ctx, c, next).run(); err != nil {
				return err
			}
		}
	}
	return nil
}

// Idle reports whether a step would find nothing to look at.
func (m *Manager) Idle() bool {
	m.catchUp()
	m.timers.fire(m.server.Now())
	return !slices.ContainsFunc(m.rows, func(c *controller) bool { return len(c.queue) > 0 })
}

// Next returns when a controller next wants to run though nothing changes, or the zero time.
func (m *Manager) Next() time.Time { return m.timers.next() }

// Size returns the number of objects, and of the pods that the workloads ask for.
func (m *Manager) Size() (size int) {
	m.catchUp()
	for _, e := range m.cache.entries {
		size++
		if scale := e.Kind.Rules.Scale; scale != nil {
			spec, _, _ := scale.Get(e.Typed) // one that cannot be read asks for none
			size += min(int(spec.Replicas), MaxReplicas)
		} else if job, ok := e.Typed.(*batchv1.Job); ok {
			size += int(ptr.Deref(job.Spec.Completions, 0)) + int(ptr.Deref(job.Spec.Parallelism, 0))
		}
	}
	return size
}

// Outcome says what becomes of a pod.
type Outcome = kubelet.Outcome

// The fates of an [Outcome].
const (
	GetsReady  = kubelet.GetsReady
	NeverReady = kubelet.NeverReady
	Exits      = kubelet.Exits
	CannotPull = kubelet.CannotPull
	Unattended = kubelet.Unattended
)

// SetOutcomes has the kubelet ask decide about each pod, those that run included. It gets a copy. Nil restores the default.
func (m *Manager) SetOutcomes(decide func(*corev1.Pod) Outcome) {
	m.outcomes = decide
	m.Retry()
}

// Retry queues all pods for the kubelet, and each object whose last write has failed.
func (m *Manager) Retry() {
	m.catchUp()
	for _, c := range m.rows {
		if c.name == Kubelet {
			c.wake(allOfKind(c, kinds.Object{}))
		}
		c.wake(plan.Filter(allWaiting(c, kinds.Object{}), func(r ref) bool { return c.failures[r] > 0 }))
	}
	m.signal()
}
