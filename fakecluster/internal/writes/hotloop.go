package writes

import (
	"context"
	"errors"
	"fmt"
	"path"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuberules/kuberules/fakecluster/internal/handler"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/server"
)

// A hot loop is this many writes to one object within a window. The server cannot tell a
// test's own loop from a controller's, so the limit is low only where a controller is likely.
const (
	window = time.Minute
	// unchangedLimit is for writes in a row that change nothing.
	unchangedLimit = 500
	// reactiveLimit is for a user who runs an informer on the kind, and for a clock that stands
	// still, as in a bubble that never gets idle.
	reactiveLimit = 1000
	otherLimit    = 20_000
	// leeway multiplies unchangedLimit, and the limit for one instant, for a user who runs no informer at all.
	leeway = 10

	// sampled is the number of writes from which a report names fields and managers.
	sampled = 20
)

// Guard finds hot loops, and ends them.
type Guard struct {
	now  func() time.Time
	fail func(format string, args ...any)

	mu        sync.Mutex
	informers map[string]sets.Set[schema.GroupResource] // by user
	bursts    map[target]*burst
	// windowStart is when the bursts were last forgotten.
	windowStart time.Time
	stopped     sets.Set[target]
}

// target is an object. The objects that one owner makes with one generateName count as one.
type target struct {
	resource        schema.GroupResource
	namespace, name string
}

// burst is the users' writes to a target.
type burst struct {
	accepted, unchanged int
	// instant is the time of the last write, and atInstant counts all that were sent then.
	instant   time.Time
	atInstant int
	last      []entry
}

// NewGuard returns a guard that calls fail once for each hot loop.
func NewGuard(now func() time.Time, fail func(format string, args ...any)) *Guard {
	return &Guard{now: now, fail: fail, informers: map[string]sets.Set[schema.GroupResource]{}, stopped: sets.New[target]()}
}

// Note counts a write. It leaves out dry runs and requests for tokens, which wake no controller.
func (g *Guard) Note(a server.Attempt) {
	if a.Request.IsDryRun() || a.Request.Subresource == "token" {
		return
	}
	e, now := entryOf(a), g.now()
	t := target{a.Request.Resource.GroupResource(), e.Namespace, e.Name}
	if obj := a.New; a.Old == nil && obj != nil && obj.Typed.GetGenerateName() != "" && metav1.GetControllerOfNoCopy(obj.Typed) != nil {
		t.name = obj.Typed.GetGenerateName() + "*"
	}

	g.mu.Lock()
	defer g.mu.Unlock()
	if g.bursts == nil || now.Sub(g.windowStart) > window {
		g.bursts, g.windowStart = map[target]*burst{}, now
	}
	b := g.bursts[t]
	if b == nil && e.User != "" && t.name != "" {
		b = new(burst)
		g.bursts[t] = b
	}
	if b == nil || g.stopped.Has(t) {
		return
	}
	limit, factor := otherLimit, 1
	if watched := g.informers[e.User]; watched.Has(t.resource) {
		limit = reactiveLimit
	} else if watched == nil {
		factor = leeway
	}
	if b.add(e, now); b.accepted >= limit || b.unchanged >= factor*unchangedLimit || b.atInstant >= factor*reactiveLimit {
		g.stopped.Insert(t, target{t.resource, t.namespace, a.Request.Name})
		g.fail("%s", report.Printable(b.describe(t)))
	}
}

func (b *burst) add(e entry, now time.Time) {
	if len(b.last) > 0 || max(b.accepted, b.atInstant) >= unchangedLimit-sampled {
		b.last = append(b.last[max(len(b.last)-sampled+1, 0):], e)
	}
	if e.User == "" {
		return // a controller of the cluster can be one side of a fight, but starts none
	}
	if !now.Equal(b.instant) {
		b.instant, b.atInstant = now, 0
	}
	b.atInstant++
	if e.Err == nil {
		b.accepted++
		if b.unchanged++; e.Changed {
			b.unchanged = 0
		}
	}
}

func (b *burst) describe(t target) string {
	fields, writers, outcomes := sets.New[string](), sets.New[string](), sets.New[string]()
	for _, e := range b.last {
		fields.Insert(e.line().Fields...)
		writers.Insert(e.writer())
		if e.Err != nil {
			outcomes.Insert(fmt.Sprintf("%s fails with %s", e.Verb, apierrors.ReasonForError(e.Err)))
		} else if e.Changed {
			outcomes.Insert(e.Verb)
		}
	}
	what := "The writes change nothing"
	if len(fields) > 0 {
		what = "What keeps changing: " + firstFew(sets.List(fields))
	} else if len(outcomes) > 0 {
		what = "What is repeated: " + firstFew(sets.List(outcomes))
	}
	return fmt.Sprintf("hot loop: %s %s has been written %d times. %s. Managers: %s. Further writes are refused",
		t.resource, path.Join(t.namespace, t.name), max(b.accepted, b.atInstant), what, firstFew(sets.List(writers)))
}

// Around returns do, which then refuses the writes of a hot loop. It makes each wait first,
// so that a bubble gets idle even if the writer ignores errors.
func (g *Guard) Around(do handler.DoFunc) handler.DoFunc {
	return func(ctx context.Context, r server.Request) (server.Response, error) {
		g.mu.Lock()
		// Only an informer sets both.
		if r.Verb == server.Watch && r.ListOptions.AllowWatchBookmarks && r.ListOptions.TimeoutSeconds != nil {
			g.informers[r.User.Username] = g.informers[r.User.Username].Union(sets.New(r.Resource.GroupResource()))
		}
		stopped := r.Verb.Writes() && g.stopped.Has(target{r.Resource.GroupResource(), r.Namespace, r.Name})
		g.mu.Unlock()
		if !stopped {
			return do(ctx, r)
		}
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
		}
		return server.Response{}, apierrors.NewForbidden(r.Resource.GroupResource(), r.Name, errors.New("the cluster has stopped a hot loop here"))
	}
}
