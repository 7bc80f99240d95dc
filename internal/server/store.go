package server

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// maxLogBytes bounds the log of one kind where its objects are large.
const maxLogBytes = 64 << 20

// errRaced means that another write has come first, so that this one must be worked out again.
var errRaced = errors.New("another write has come first")

// store holds the objects and the log of their changes. Its lock is never held for long.
type store struct {
	history   int
	followers listeners[Change]
	// done is closed with the server.
	done chan struct{}

	mu          sync.Mutex
	revision    uint64
	collections map[schema.GroupKind]*collection
	// claims has the key of the object that holds each.
	claims map[string]string
}

// collection is the objects of one kind.
type collection struct {
	// objects are by namespace and name.
	objects map[string]map[string]*Object

	// log has every change after the revision forgotten, oldest first.
	log       []Change
	logBytes  int
	forgotten uint64
	// definedAt is the revision before which the kind could not be watched.
	definedAt uint64
	// epoch counts the changes of the kind's definition, each of which ends its watches.
	epoch int
	// changed is closed by the next change. It is nil while no watcher waits.
	changed chan struct{}

	// sorted is the last snapshot, which the next page of a list can use again.
	sorted *snapshot
}

func newStore(history int) *store {
	return &store{
		history:     history,
		done:        make(chan struct{}),
		revision:    1, // "0" means any version
		collections: map[schema.GroupKind]*collection{},
		claims:      map[string]string{},
	}
}

func (s *store) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.closed() {
		close(s.done)
	}
}

func (s *store) closed() bool {
	select {
	case <-s.done:
		return true
	default:
		return false
	}
}

// collection returns that of a kind, and adds it if it is missing. The caller holds the lock.
func (s *store) collection(kind schema.GroupKind) *collection {
	c := s.collections[kind]
	if c == nil {
		c = &collection{objects: map[string]map[string]*Object{}}
		s.collections[kind] = c
	}
	return c
}

func (s *store) currentRevision() uint64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.revision
}

func (s *store) claimed(claim string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.claims[claim] != ""
}

// get returns nil if there is no such object.
func (s *store) get(kind schema.GroupKind, namespace, name string) *Object {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.collection(kind).objects[namespace][name]
}

// commit makes a change if its Old is still what is stored, and returns errRaced if not. Nobody
// else may have New yet. It gets the next resourceVersion, unless it has one.
func (s *store) commit(change Change) error {
	obj := change.New
	namespace, name := obj.Typed.GetNamespace(), obj.Typed.GetName()
	obj.key = keyOf(namespace, name)

	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.collection(obj.Kind.GroupKind())
	taken := func(claim string) bool { return cmp.Or(s.claims[claim], obj.key) != obj.key }
	if c.objects[namespace][name] != change.Old || slices.ContainsFunc(obj.claims, taken) {
		return errRaced
	}

	stated, _ := strconv.ParseUint(obj.Typed.GetResourceVersion(), 10, 63)
	s.revision = max(s.revision+1, stated)
	obj.revision = s.revision
	obj.Typed.SetResourceVersion(cmp.Or(obj.Typed.GetResourceVersion(), formatRevision(s.revision)))

	s.moveClaims(change)
	c.apply(change, namespace, name)
	c.record(change, s.history)
	c.wake()
	s.followers.tell(change)
	return nil
}

func (s *store) moveClaims(change Change) {
	if change.Old != nil {
		for _, claim := range change.Old.claims {
			delete(s.claims, claim)
		}
	}
	for _, claim := range change.New.claims {
		s.claims[claim] = change.New.key
	}
}

func (c *collection) apply(change Change, namespace, name string) {
	byName := c.objects[namespace]
	switch {
	case change.Removed && len(byName) == 1:
		delete(c.objects, namespace)
	case change.Removed:
		delete(byName, name)
	case byName == nil:
		c.objects[namespace] = map[string]*Object{name: change.New}
	default:
		byName[name] = change.New
	}
}

func (c *collection) record(change Change, history int) {
	c.log = append(c.log, change)
	c.logBytes += change.New.size
	for len(c.log) > history || (c.logBytes > maxLogBytes && len(c.log) > 1) {
		oldest := c.log[0].New
		c.forgotten, c.logBytes = oldest.revision, c.logBytes-oldest.size
		c.log[0] = Change{} // so that its objects can be freed
		c.log = c.log[1:]
	}
}

func (c *collection) wake() {
	if c.changed != nil {
		close(c.changed)
		c.changed = nil
	}
}

// after returns the changes that are newer than a revision. They are the log's own.
func (c *collection) after(revision uint64) []Change {
	first, _ := slices.BinarySearchFunc(c.log, revision, func(change Change, revision uint64) int {
		return cmp.Or(cmp.Compare(change.New.revision, revision), -1)
	})
	return c.log[first:]
}

// restart ends the watches of a kind whose definition changes, and calls publish before any can start again.
func (s *store) restart(kind schema.GroupKind, isNew bool, publish func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.collection(kind)
	if c.epoch++; isNew {
		c.definedAt = s.revision
	}
	publish()
	c.wake()
}

func (s *store) follow(note func(Change)) (stop func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var all []*Object
	for _, c := range s.collections {
		for _, byName := range c.objects {
			all = slices.AppendSeq(all, maps.Values(byName))
		}
	}
	slices.SortFunc(all, func(a, b *Object) int { return cmp.Compare(a.revision, b.revision) })
	for _, obj := range all {
		note(Change{New: obj})
	}
	return s.followers.add(note)
}

// keyOf gives the order of a list. As in etcd, the namespace "a-b" comes before "a".
func keyOf(namespace, name string) string { return namespace + "/" + name }

func formatRevision(revision uint64) string { return strconv.FormatUint(revision, 10) }
