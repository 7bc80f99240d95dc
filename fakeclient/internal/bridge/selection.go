package bridge

import (
	"sync"

	"k8s.io/apimachinery/pkg/watch"

	"github.com/kuberules/kuberules/internal/server"
)

// Select starts a watch of the fake's own, and narrows it by the request's selectors. Such a
// watch also shows at once what a test writes straight to the fake's store.
func (l *Link) Select(r Resource, req server.Request, start func() (watch.Interface, error)) (watch.Interface, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	filter, err := l.filter(r, req)
	if err != nil {
		return nil, err
	}
	selected := map[objectKey]bool{}
	for key, obj := range l.copies[r] {
		selected[key] = filter.Selects(obj)
	}
	all, err := start()
	if err != nil {
		return nil, err
	}
	events := make(chan watch.Event, watchBuffer)
	narrowed := &selection{Interface: all, events: events, done: make(chan struct{})}
	go narrowed.run(selected, filter)
	return narrowed, nil
}

// selection is a watch whose objects seem to come and go as they enter and leave a selector.
type selection struct {
	watch.Interface
	events chan watch.Event
	done   chan struct{}
	once   sync.Once
}

func (s *selection) run(selected map[objectKey]bool, filter server.Filter) {
	defer close(s.events)
	for event := range s.Interface.ResultChan() {
		if obj, ok := event.Object.(Object); ok {
			key := objectKey{obj.GetNamespace(), obj.GetName()}
			was, is := selected[key], event.Type != watch.Deleted && filter.Selects(obj)
			switch selected[key] = is; {
			case !was && !is:
				continue
			case !is:
				event.Type = watch.Deleted
			case !was:
				event.Type = watch.Added
			}
		}
		select {
		case s.events <- event:
		case <-s.done:
			return
		}
	}
}

func (s *selection) ResultChan() <-chan watch.Event { return s.events }

func (s *selection) Stop() {
	s.once.Do(func() { close(s.done) })
	s.Interface.Stop()
}
