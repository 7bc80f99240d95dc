package server

import (
	"k8s.io/apimachinery/pkg/runtime"
)

// Filter is the namespace and the selectors of a watch, for a caller that has the changes already.
type Filter struct{ selector *selector }

// Filter reads those of a request.
func (s *Server) Filter(r Request) (Filter, error) {
	c, err := s.uncheckedCall(r.Resource)
	if err != nil {
		return Filter{}, err
	}
	c.Request = r
	selector, err := c.selector()
	return Filter{selector}, err
}

// EventFor returns the event that a change of any kind amounts to, or the zero value.
func (f Filter) EventFor(change Change) (Event, error) {
	if change.New.Kind.GroupKind() != f.selector.call.storedAs() {
		return Event{}, nil
	}
	return f.selector.eventFor(change)
}

// Selects reports whether the filter lets an object of its kind through, stored or not.
func (f Filter) Selects(obj runtime.Object) bool {
	c := *f.selector.call
	c.Object = obj
	sent, err := c.sent()
	if err != nil {
		return false
	}
	picked, _ := f.selector.pick(&Object{Object: sent}) // it is in the request's version
	return picked != nil
}
