package server

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kuberules/kuberules/internal/kinds"
)

// catalog is the kinds that a server has at one time. It never changes.
type catalog struct {
	kinds   *kinds.Registry
	defined map[schema.GroupKind]*Definition
}

// Definition is a kind that is added while the server runs.
type Definition struct {
	// Versions start with the one in which objects are stored. Served are some of them.
	Versions, Served []*kinds.Kind
	// Deprecations has the warning for each request in a version, such as "v1beta1".
	Deprecations map[string]string
	// Terminating refuses new objects.
	Terminating bool
}

// Define adds or replaces a kind, or takes it away if d is nil. If its versions change, its watches end.
func (s *Server) Define(kind schema.GroupKind, d *Definition) {
	s.defining.Lock()
	defer s.defining.Unlock()
	now := s.catalog.Load()
	next := &catalog{kinds: now.kinds, defined: maps.Clone(now.defined)}
	was := now.defined[kind]
	if next.defined[kind] = d; d == nil {
		delete(next.defined, kind)
	}
	if was != nil && d != nil && slices.Equal(was.Served, d.Served) {
		s.catalog.Store(next)
		return
	}
	if next.kinds = next.kinds.Without(kind); d != nil {
		next.kinds = next.kinds.With(d.Served...)
	}
	s.store.restart(kind, was == nil, func() { s.catalog.Store(next) })
}

// versions returns the entries of a kind, with the one in which it is stored first.
func (c *catalog) versions(kind schema.GroupKind) []*kinds.Kind {
	if d := c.defined[kind]; d != nil {
		return d.Versions
	}
	return c.kinds.Versions(kind)
}

// AddKind adds an entry, or replaces that of the same version. Unlike [Server.Define], it ends no watch.
func (s *Server) AddKind(kind *kinds.Kind) {
	s.defining.Lock()
	defer s.defining.Unlock()
	now := s.catalog.Load()
	s.catalog.Store(&catalog{kinds: now.kinds.With(kind), defined: now.defined})
}
