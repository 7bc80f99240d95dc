// Package server answers calls for the kinds of the table on top of a fake client's
// store. It adds to package patch what takes state or a clock: names, uids, times, and
// whether an object exists.
//
// A write is worked out in full before the store is touched, so a refusal or a
// dry run leaves no trace in it.
package server

import (
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/options"
	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/validation"
)

// A Store holds the objects of one kind for one request. It counts their resourceVersion,
// and may change the objects that it is given, or drop their managedFields. Its writes
// return what Get then would.
type Store interface {
	Get(namespace, name string) (*unstructured.Unstructured, error)
	Create(obj *unstructured.Unstructured) (*unstructured.Unstructured, error)
	// Update replaces all of old, its status and its deletionTimestamp too.
	Update(obj, old *unstructured.Unstructured) (*unstructured.Unstructured, error)
	// Remove takes old away, once its finalizers are gone.
	Remove(old *unstructured.Unstructured) error
	// ShowsOwners reports whether the fake is known to return the managedFields of every object.
	ShowsOwners() bool
}

// A Verb is a method of [Server]. It returns the object as it is stored afterwards.
type Verb func(Store, Request) (*unstructured.Unstructured, error)

// A Server belongs to one fake client. It is safe for concurrent use.
type Server struct {
	opts     []admission.Option
	settings options.Set

	mu sync.Mutex // held from the read of an object to its write
	// owners stands in for managedFields, which some fakes do not keep or show.
	owners map[place]ownership
}

type place struct {
	kind            schema.GroupVersionKind
	namespace, name string
}

type ownership struct {
	// uid tells an object from an earlier one in its place.
	uid     types.UID
	entries []metav1.ManagedFieldsEntry
}

// New returns a server that passes opts to package patch.
func New(opts []admission.Option) *Server {
	return &Server{opts: slices.Clone(opts), settings: options.Apply(opts), owners: map[place]ownership{}}
}

// call is a request under way.
type call struct {
	Request
	server *Server
	store  Store
	kind   *kinds.Kind

	// shown is the stored object as the store has it, and old is that with its owners.
	// Both are nil if there is none.
	shown, old *unstructured.Unstructured
	warnings   []validation.Warning
}

// serve runs a request that the server [Server.Serves].
func (s *Server) serve(store Store, r Request, verb func(*call) (*unstructured.Unstructured, error)) (*unstructured.Unstructured, error) {
	c := &call{Request: r, server: s, store: store, kind: kinds.Named(r.typeMeta())}
	if err := c.route(); err != nil {
		return nil, err
	}
	defer c.announce() // outside the lock, as a listener may use the client
	s.mu.Lock()
	defer s.mu.Unlock()
	return verb(c)
}

func (c *call) load() error {
	if c.Name == "" {
		return request.BadRequest("a request for one of %s needs a name", c.resource())
	}
	shown, err := c.store.Get(c.Namespace, c.Name)
	if err != nil {
		return err
	}
	c.shown, c.old = shown, shown
	if known := c.server.owners[c.place()]; !HasOwners(shown) && known.uid == shown.GetUID() && len(known.entries) > 0 {
		c.old = shown.DeepCopy()
		c.old.SetManagedFields(known.entries)
	}
	return nil
}

func (c *call) place() place { return place{c.Kind, c.Namespace, c.Name} }

// HasOwners reports whether obj, which may be nil, has managedFields.
func HasOwners(obj *unstructured.Unstructured) bool {
	if obj == nil {
		return false
	}
	entries, _, _ := unstructured.NestedFieldNoCopy(obj.Object, "metadata", "managedFields")
	return entries != nil
}
