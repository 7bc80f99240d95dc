// Package bridge connects a fake client to a server in memory. The server's store is the source
// of truth. The fake's own store is kept as a copy of it, since a test may look there, and what a
// test puts there is imported unchecked.
package bridge

import (
	"context"
	"slices"
	"sync"

	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/internal/options"
	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/server"
)

// Backing is the store that a fake has of its own.
type Backing interface {
	// Get returns nil if there is no such object.
	Get(r Resource, namespace, name string) (Object, error)
	List(r Resource) ([]Object, error)
	// Put creates obj if old is nil, and else replaces old, which Get has returned.
	Put(r Resource, obj, old Object) error
	Remove(r Resource, old Object) error
	// Native returns a stored object as the fake hands it out.
	Native(r Resource, obj *server.Object) (Object, error)
	// Describe says what the fake knows of a kind that has no rules.
	Describe(r Resource) (Traits, error)
	// Sealed reports whether nothing but the link writes to the store, once the fake is built.
	Sealed() bool
}

// Resource is a kind, and the name by which a fake's store knows it.
type Resource struct {
	schema.GroupVersionResource
	Kind string
}

// GroupVersionKind returns the kind in the resource's version.
func (r Resource) GroupVersionKind() schema.GroupVersionKind {
	return r.GroupVersion().WithKind(r.Kind)
}

// Cluster is the server behind one or more fakes. It is safe for concurrent use.
type Cluster struct {
	Server    *server.Server
	listeners []Listener

	// mu makes importing, answering and copying back one step. It guards the links too.
	mu      sync.Mutex
	links   []*Link
	generic map[schema.GroupVersionKind]*genericKind
	watches []*storeWatch

	// The server may be written to directly, so what has yet to be copied has a lock of its own.
	changesMu sync.Mutex
	changes   []server.Change
}

// NewCluster returns an empty cluster that judges every kind that opts know.
func NewCluster(opts []admission.Option) *Cluster {
	settings := options.Apply(opts)
	c := &Cluster{listeners: listeners(&settings), generic: map[schema.GroupVersionKind]*genericKind{}}
	c.Server = server.New(server.Options{Settings: settings, Bare: true, History: history})
	c.Server.Follow(func(change server.Change) {
		c.changesMu.Lock()
		defer c.changesMu.Unlock()
		c.changes = append(c.changes, change)
	})
	return c
}

// history is short, as only the pages of a list read the log.
const history = 1000

// Link is one fake of a [Cluster].
type Link struct {
	*Cluster
	backing Backing
	// copies has, for each resource in use, what the backing held when the link last looked.
	copies map[Resource]map[objectKey]Object
	used   []Resource
}

type objectKey struct{ namespace, name string }

// Link adds a fake.
func (c *Cluster) Link(backing Backing) *Link {
	c.mu.Lock()
	defer c.mu.Unlock()
	l := &Link{Cluster: c, backing: backing, copies: map[Resource]map[objectKey]Object{}}
	c.links = append(c.links, l)
	return l
}

// Do answers a request for r, and tells the listeners of its warnings.
func (l *Link) Do(r Resource, req server.Request) (server.Response, error) {
	response, err := l.do(r, &req)
	l.reportWarnings(r, req, response) // outside the lock, as a listener may use the client
	return response, err
}

func (l *Link) do(r Resource, req *server.Request) (response server.Response, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := l.address(r, req); err != nil {
		return response, err
	}
	if response, err = l.Server.Do(context.Background(), *req); err != nil {
		return response, err
	}
	return response, l.copyChanges()
}

// address completes a request, and imports the objects that it is about.
func (l *Link) address(r Resource, req *server.Request) error {
	kind, err := l.use(r)
	if err != nil {
		return err
	}
	req.Resource = r.GroupVersion().WithResource(kind.Resource)
	l.learnFrom(r, req)
	many := req.Verb == server.List || req.Verb == server.Watch
	switch {
	case !kind.Namespaced():
		req.Namespace = "" // as a real client leaves it out
	case req.Namespace == "" && !many && req.Verb != server.Get && req.Verb != server.Delete:
		return request.BadRequest("a request for %s needs a namespace", r.GroupResource())
	}

	if req.Subresource == "eviction" {
		if _, err := l.use(ResourceOf(policyv1.SchemeGroupVersion.WithKind("PodDisruptionBudget"))); err != nil {
			return err
		}
	}
	switch {
	case l.backing.Sealed():
		return nil
	case many:
		return l.importAll(r)
	case req.Verb == server.Create && req.Subresource == "":
		return l.importObject(r, objectKey{req.Namespace, req.Object.(Object).GetName()})
	}
	return l.importObject(r, objectKey{req.Namespace, req.Name})
}

// DeleteAll deletes what a list would return. Unlike a server, a fake does so in all namespaces at once.
func (l *Link) DeleteAll(r Resource, objects []*server.Object, opts metav1.DeleteOptions) error {
	for _, obj := range objects {
		one := server.Request{Verb: server.Delete, Namespace: obj.Typed.GetNamespace(), Name: obj.Typed.GetName(), DeleteOptions: opts}
		if _, err := l.Do(r, one); err != nil && !apierrors.IsNotFound(err) {
			return err
		}
	}
	return nil
}

// Sync imports all that the fake holds of these resources and of those in use, and copies
// back what has been written straight to the server.
func (l *Link) Sync(resources ...Resource) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := l.copyChanges(); err != nil {
		return err
	}
	for i := 0; i < len(l.used) && !l.backing.Sealed(); i++ {
		if err := l.importAll(l.used[i]); err != nil {
			return err
		}
	}
	for _, r := range resources {
		if slices.Contains(l.used, r) {
			continue
		}
		// An error means that the fake cannot list the kind, as with most of a scheme in a dynamic one.
		if objects, _ := l.backing.List(r); len(objects) > 0 {
			if _, err := l.use(r); err != nil {
				return err
			}
		}
	}
	return nil
}

// Exclusively runs a call that goes to the fake itself, while no request does.
func (c *Cluster) Exclusively(call func() error) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return call()
}
