// Package server is an API server in memory, without HTTP. [Server.Do] answers every request.
//
// The store owns resource versions, uids, deletion, the log of changes and the clock. A write is
// worked out with no lock held, so that a plugin may call back, and is tried again if another
// write has come first. A server has no goroutine, and shares no channel or timer with another,
// so it can live in a testing/synctest bubble.
//
// Package standard has the options of a real cluster.
package server

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/options"
	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/rules"
)

// Options describe a server. With the zero value it is empty, and serves the kinds of the core.
type Options struct {
	// Settings name the release and the kinds that the server starts with.
	Settings options.Set
	Plugins  []request.Plugin
	// Authorize returns the error for a request that its user may not make. Nil allows all.
	Authorize func(ctx context.Context, objects request.Reader, r Request) error
	// Rules lists what Authorize lets a user do in a namespace. It is set if that is.
	Rules func(objects request.Reader, user *authenticationv1.UserInfo, namespace string) []rbacv1.PolicyRule
	// History is the number of changes that are kept for each kind. The default is 10,000.
	History int

	// Bare is for a fake client, which has no controllers and no network. It serves all its kinds,
	// and not only those of a default server. Until [Server.SetGraceful], a deletion waits only for an object's own finalizers.
	// A fault of the caller's that a real server answers with 500 is a BadRequest.
	Bare bool

	// Hooks add what a cluster does for single kinds.
	Hooks map[schema.GroupKind]Hooks
	// AfterChange is called before a request that has changed the store returns, with no lock held.
	AfterChange func(Change) error
}

// Hooks are what a server does for one kind because it has state. Any may be nil.
type Hooks struct {
	// Claims names what no two objects can hold at once, such as a node port. See [Server.Claimed].
	Claims func(obj rules.Object) []string
	// Complete adds to an accepted object, before the validating plugins.
	Complete func(*Server, *request.Request) error
	// Terminate changes an object on the first request to delete it, which then never removes it.
	Terminate func(obj rules.Object, now metav1.Time)
	// Held reports whether something besides its finalizers keeps a terminating object.
	Held func(obj rules.Object) bool
}

// Server is safe for concurrent use.
type Server struct {
	options   Options
	tables    *tables
	store     *store
	observers listeners[Attempt]
	tokens    tokens
	graceful  atomic.Bool
	clock     atomic.Pointer[func() time.Time]

	defining sync.Mutex // held while the catalog is replaced
	catalog  atomic.Pointer[catalog]
}

const defaultHistory = 10_000

// New returns a server without objects.
func New(opts Options) *Server {
	opts.Settings.AllKinds = true
	s := &Server{options: opts, tables: sharedTables(), store: newStore(cmp.Or(opts.History, defaultHistory))}
	s.SetGraceful(!opts.Bare)
	s.SetClock(time.Now)
	s.catalog.Store(&catalog{kinds: cmp.Or(opts.Settings.Kinds, kinds.BuiltIn()), defined: map[schema.GroupKind]*Definition{}})
	return s
}

// Close ends all watches. Later requests fail.
func (s *Server) Close() { s.store.close() }

// SetGraceful says whether a deletion heeds grace periods and propagation policies, which
// only controllers bring to an end.
func (s *Server) SetGraceful(on bool) { s.graceful.Store(on) }

// Kinds returns the current kinds. The pointer changes whenever they do.
func (s *Server) Kinds() *kinds.Registry { return s.catalog.Load().kinds }

// Settings returns those of the options, with the current kinds.
func (s *Server) Settings() options.Set {
	settings := s.options.Settings
	settings.Kinds = s.Kinds()
	return settings
}

// Now returns the time of the cluster.
func (s *Server) Now() time.Time { return (*s.clock.Load())() }

// SetClock replaces time.Now as the clock of the cluster.
func (s *Server) SetClock(now func() time.Time) { s.clock.Store(&now) }

// Timestamp is [Server.Now] in whole seconds, as an object holds it.
func (s *Server) Timestamp() metav1.Time { return metav1.Unix(s.Now().Unix(), 0) }

// Revision returns the resourceVersion of the last change.
func (s *Server) Revision() uint64 { return s.store.currentRevision() }

// Claimed reports whether a stored object holds one of the [Hooks.Claims].
func (s *Server) Claimed(claim string) bool { return s.store.claimed(claim) }

// Follow calls note for each stored object, as if it were new, and then for each change, in
// order. The store is locked meanwhile: note must not wait or call the server.
func (s *Server) Follow(note func(Change)) (stop func()) { return s.store.follow(note) }

// Observe calls note for each write that [Server.Do] has answered, on the writer's goroutine.
func (s *Server) Observe(note func(Attempt)) (stop func()) { return s.observers.add(note) }
