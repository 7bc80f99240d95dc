package bridge

import (
	"slices"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/kuberules/kuberules/internal/server"
)

// watchBuffer is how many events a watch may leave unread before it is dropped.
const watchBuffer = 10_000

// storeWatch gets its events before the write returns, and has no goroutine.
type storeWatch struct {
	filter server.Filter
	native func(*server.Object) (Object, error)

	mu      sync.Mutex
	events  chan watch.Event
	stopped bool
}

// Watch returns the changes from now on that the request's selectors let through, as native makes them.
func (l *Link) Watch(r Resource, req server.Request, native func(*server.Object) (Object, error)) (watch.Interface, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	filter, err := l.filter(r, req)
	if err != nil {
		return nil, err
	}
	w := &storeWatch{filter: filter, native: native, events: make(chan watch.Event, watchBuffer+1)}
	l.watches = append(l.watches, w)
	return w, nil
}

func (l *Link) filter(r Resource, req server.Request) (server.Filter, error) {
	req.Verb = server.Watch
	if err := l.address(r, &req); err != nil {
		return server.Filter{}, err
	}
	return l.Server.Filter(req)
}

func (c *Cluster) notifyWatches(change server.Change) {
	c.watches = slices.DeleteFunc(c.watches, func(w *storeWatch) bool { return !w.tell(change) })
}

// tell reports whether the watch goes on.
func (w *storeWatch) tell(change server.Change) bool {
	event, err := w.filter.EventFor(change)
	var obj Object
	if event.Object != nil && err == nil {
		obj, err = w.native(event.Object)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case w.stopped:
	case err != nil:
		w.fail(apierrors.NewInternalError(err))
	case len(w.events) == watchBuffer:
		w.fail(apierrors.NewResourceExpired("the watch has fallen too far behind: list again"))
	case obj != nil:
		w.events <- watch.Event{Type: event.Type, Object: obj}
	}
	return !w.stopped
}

func (w *storeWatch) fail(err *apierrors.StatusError) {
	w.events <- watch.Event{Type: watch.Error, Object: &err.ErrStatus}
	w.stopped = true
	close(w.events)
}

func (w *storeWatch) ResultChan() <-chan watch.Event { return w.events }

func (w *storeWatch) Stop() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.stopped {
		w.stopped = true
		close(w.events)
	}
}
