// Package simulator runs Kubernetes' controllers on a fake client, in the caller's
// goroutine. Packages fakeclient and ctrlfake adapt their fakes to [Client].
//
// An [Engine] reads all objects into a view, and then runs each controller once for
// each round. Its own writes keep the view current, so a round reads nothing. Before it
// believes that all is quiet it reads again, since an interceptor may have written too.
package simulator

import (
	"context"
	"errors"
	"fmt"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/cluster"
	"github.com/kuberules/kuberules/internal/options"
)

// Engine holds what outlasts a call. It is not safe for concurrent use.
type Engine struct {
	ready func(*corev1.Pod) bool
	now   time.Time
	log   []Event
	stuck []Stuck

	*view
	clients []Client
	config  cluster.Config
	running bool
	// steps counts the rounds that wrote.
	steps           int
	uids, addresses uint32
	// sets and services are those of the last round.
	sets     map[key]*appsv1.StatefulSet
	services map[key]bool
}

// New returns an engine for the cluster that opts describe. A nil client makes each run fail.
func New(client Client, opts []admission.Option) *Engine {
	e := &Engine{
		now:    time.Date(2025, time.January, 1, 0, 0, 0, 0, time.UTC),
		config: cluster.Config(options.Apply(opts).Features),
	}
	if client != nil {
		e.clients = []Client{client}
	}
	return e
}

// Include adds a client for the kinds that it names, whichever served them before.
func (e *Engine) Include(client Client) { e.clients = append(e.clients, client) }

// SetReady says which started pods are ready; nil means all.
func (e *Engine) SetReady(ready func(*corev1.Pod) bool) { e.ready = ready }

// Now returns the time of the clock.
func (e *Engine) Now() time.Time { return e.now }

// timestamp is in whole seconds, as all that a server stores.
func (e *Engine) timestamp() metav1.Time { return metav1.Unix(e.now.Unix(), 0) }

// Advance moves the clock.
func (e *Engine) Advance(d time.Duration) { e.now = e.now.Add(d) }

// Log returns every write so far, in the engine's own slice.
func (e *Engine) Log() []Event { return e.log }

// Stuck returns the sets that waited in the last round, in the engine's own slice.
func (e *Engine) Stuck() []Stuck { return e.stuck }

// Step runs one round, and reports whether that wrote anything.
func (e *Engine) Step(ctx context.Context) (busy bool, err error) {
	err = e.with(ctx, func(r *run) error {
		busy, err = r.round()
		return err
	})
	return busy, err
}

// Settle runs rounds until one finds nothing to do in a fresh view.
func (e *Engine) Settle(ctx context.Context) error {
	return e.with(ctx, func(r *run) error {
		for fresh := true; ; {
			busy, err := r.round()
			if err != nil || fresh && !busy {
				return err
			}
			if fresh = !busy || r.outdated; fresh {
				if err := r.read(); err != nil {
					return err
				}
			}
		}
	})
}

// run is one call of Step or Settle.
type run struct {
	*Engine
	ctx context.Context
	// busy says that the round has written, and outdated that a write showed the view to be old.
	busy, outdated bool
	// writes counts those to each object, to tell a fight. size is how large the cluster was at first.
	writes map[ref]int
	size   int
	syncs  map[key]*setSync
}

func (e *Engine) with(ctx context.Context, work func(*run) error) error {
	switch {
	case ctx == nil || len(e.clients) == 0:
		return errors.New("the simulator needs a client and a context, and one of them is nil")
	case e.running:
		return errors.New("the simulator is already running: do not call it from an interceptor, a reactor or the function given to SetReady")
	}
	if e.running = true; e.services == nil {
		e.services = map[key]bool{}
	}
	defer func() { e.running = false }()

	r := &run{Engine: e, ctx: ctx, writes: map[ref]int{}, syncs: map[key]*setSync{}}
	if err := r.read(); err != nil {
		return err
	}
	r.size = r.measure()
	return work(r)
}

// round has the kubelet go before the StatefulSet controller, so that a test sees each
// new pod pending, and the Endpoints controller last, so that its objects are current.
func (r *run) round() (busy bool, err error) {
	r.busy = false
	for _, controller := range []func() error{r.admitSets, r.collect, r.bindClaims, r.runPods, r.syncSets, r.syncServices} {
		if err = r.cancelled(); err == nil {
			err = controller()
		}
		if err != nil {
			break
		}
	}
	if r.busy {
		r.steps++
	}
	if errors.Is(err, errOutdated) {
		r.outdated, err = true, nil
	}
	return r.busy, err
}

func (r *run) cancelled() error {
	switch err := r.ctx.Err(); {
	case err == nil:
		return nil
	case len(r.writes) == 0:
		return fmt.Errorf("the simulator was stopped before it wrote anything: %w", err)
	default:
		return fmt.Errorf("the simulator was stopped: %w; its last writes were:%s", err, r.lastEvents())
	}
}
