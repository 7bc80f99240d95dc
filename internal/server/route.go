package server

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/options"
	"github.com/kuberules/kuberules/internal/request"
)

// call is a request under way.
type call struct {
	Request
	ctx    context.Context
	server *Server
	// internal is set for [Server.DoInternal].
	internal bool

	catalog  *catalog
	settings options.Set
	// kind and version are those of the URL's resource.
	kind    *kinds.Kind
	version schema.GroupVersionKind
	storage storage
	hooks   Hooks

	response Response
	// stored is the object that a write has found, and written what it has left. Either may be nil.
	stored, written *Object
	changes         []Change
}

// handlers has a function for each verb that a URL takes. Each fills in the call's response.
type handlers map[Verb]func(*call) error

// Do answers a request. An error is an *apierrors.StatusError, or that of the context.
func (s *Server) Do(ctx context.Context, r Request) (Response, error) {
	c := s.newCall(ctx, r)
	err := c.run()
	if after := s.options.AfterChange; after != nil {
		for _, change := range c.changes {
			err = cmp.Or(err, after(change))
		}
	}
	c.warnOfDeprecation()
	if r.Verb.Writes() {
		s.observers.tell(Attempt{Request: c.Request, Manager: c.manager(), Old: c.stored, New: c.written, Changed: len(c.changes) > 0, Err: err})
	}
	return c.answer(err)
}

// DoInternal is [Server.Do] for the server's own writes. It calls no plugin, no observer,
// and not [Options.AfterChange].
func (s *Server) DoInternal(r Request) (Response, error) {
	c := s.newCall(context.Background(), r)
	c.internal, c.User = true, nil
	return c.answer(c.run())
}

func (s *Server) newCall(ctx context.Context, r Request) *call {
	c := &call{Request: r, ctx: ctx, server: s, catalog: s.catalog.Load(), settings: s.options.Settings, response: Response{Code: http.StatusOK}}
	c.settings.Kinds = c.catalog.kinds
	return c
}

func (c *call) answer(err error) (Response, error) {
	if err == nil {
		return c.response, nil
	}
	if status := new(apierrors.StatusError); errors.As(err, &status) {
		err = status
	} else if !errors.Is(err, c.ctx.Err()) {
		err = apierrors.NewInternalError(err)
	}
	return Response{Warnings: c.response.Warnings, PluginWarnings: c.response.PluginWarnings}, err
}

func (c *call) run() error {
	if c.server.store.closed() {
		return apierrors.NewServiceUnavailable("the cluster has been closed")
	}
	if err := c.settings.Err; err != nil {
		return request.BadRequest("%v", err)
	}
	asked := c.Request
	if c.resource() == (schema.GroupResource{Resource: "namespaces"}) {
		asked.Namespace = c.Name // so that a binding in a Namespace can grant access to it
	}
	if err := c.authorize(asked); err != nil {
		return err
	}
	handle, err := c.route()
	if err != nil {
		return err
	}
	if err := c.checkOptions(); err != nil {
		return err
	}
	return c.retry(handle)
}

// retry runs a step until no other write gets between its read and its commit.
func (c *call) retry(step func(*call) error) error {
	for {
		if err := step(c); !errors.Is(err, errRaced) {
			return err
		}
		if err := c.ctx.Err(); err != nil {
			return err
		}
	}
}

// Authorize returns the error for a request that its user may not make. The verb may be any word.
func (s *Server) Authorize(ctx context.Context, r Request) error {
	if authorize := s.options.Authorize; authorize != nil && r.User != nil {
		return authorize(ctx, s.Objects(), r)
	}
	return nil
}

func (c *call) authorize(r Request) error { return c.server.Authorize(c.ctx, r) }

func (c *call) route() (func(*call) error, error) {
	if handle := c.server.tables.unstored[c.Resource]; handle != nil && c.Subresource == "" {
		if row := c.server.rowOf(c.Resource, ""); row != nil && row.Namespaced != (c.Namespace != "") {
			return nil, noRoute("%s are not served at this URL: add or remove the namespace", c.resource())
		}
		if c.Verb != Create || c.Name != "" {
			return nil, c.notAllowed()
		}
		return handle, nil
	}
	kind := c.catalog.kinds.ByResource(c.Resource)
	if kind == nil || !c.serves(kind, "") {
		return nil, noRoute("the server has no resource %q in %q", c.Resource.Resource, c.Resource.GroupVersion())
	}
	c.address(kind)
	c.version = c.Resource.GroupVersion().WithKind(kind.Kind)

	switch everywhere := kind.Namespaced() && c.Namespace == ""; {
	case !kind.Namespaced() && c.Namespace != "":
		return nil, noRoute("%s are in no namespace", c.resource())
	case everywhere && (c.Verb == List || c.Verb == Watch):
	case everywhere && c.server.options.Bare: // a fake may start with objects that lack a namespace
	case everywhere && (c.Name != "" || kind.Is(kinds.Custom)):
		return nil, noRoute("a request for %s needs a namespace", c.resource())
	case everywhere:
		return nil, c.notAllowed()
	}

	verbs, err := c.handlers()
	if err != nil {
		return nil, err
	}
	if handle := verbs[c.Verb]; handle != nil && c.takesVerb() {
		return handle, nil
	}
	return nil, c.notAllowed()
}

// address sends the call to a kind, in its preferred version.
func (c *call) address(kind *kinds.Kind) {
	c.kind, c.version = kind, kind.GroupVersionKind
	c.storage = c.server.tables.storage[kind.GroupKind()]
	c.hooks = c.server.options.Hooks[c.storedAs()]
}

func (c *call) handlers() (handlers, error) {
	switch {
	case c.Name == "":
		return handlers{List: (*call).list, Watch: (*call).watch, Create: (*call).create, DeleteCollection: (*call).deleteCollection}, nil
	case c.Subresource == "":
		return handlers{Get: (*call).get, Watch: (*call).watch, Update: (*call).update, Patch: (*call).patch, Delete: (*call).delete}, nil
	case !c.serves(c.kind, c.Subresource):
	case c.storage.subresources[c.Subresource] != nil:
		return c.storage.subresources[c.Subresource], nil
	case c.Subresource == kinds.Scale && c.kind.Serves(kinds.Scale):
		return handlers{Get: (*call).getScale, Update: (*call).updateScale, Patch: (*call).patch}, nil
	case c.kind.Serves(c.Subresource):
		return handlers{Get: (*call).get, Update: (*call).update, Patch: (*call).patch}, nil
	case c.kind.Is(kinds.Custom):
		return nil, c.notFound()
	}
	return nil, noRoute("%s have no subresource %q", c.resource(), c.Subresource)
}

// storedAs names the collection that holds the call's objects.
func (c *call) storedAs() schema.GroupKind { return cmp.Or(c.storage.sharedWith, c.kind.GroupKind()) }

// storedKind returns the entry in whose version the call's objects are stored.
func (c *call) storedKind() *kinds.Kind { return c.catalog.versions(c.storedAs())[0] }

func (c *call) resource() schema.GroupResource { return c.Resource.GroupResource() }

func (c *call) manager() string {
	if c.isApply() {
		return c.Options.FieldManager
	}
	return cmp.Or(c.Options.FieldManager, c.DefaultManager)
}

// load finds the object that the URL names, and returns it in the request's version.
func (c *call) load() (*Object, error) {
	if c.stored = c.server.store.get(c.storedAs(), c.Namespace, c.Name); c.stored == nil {
		return nil, c.notFound()
	}
	return c.view(c.stored)
}

func (c *call) environment() request.Environment {
	env := request.Environment{Context: c.ctx, User: c.User, Objects: c.server.Objects(), DryRun: c.IsDryRun(), NameInURL: c.Name}
	if !c.internal {
		env.Plugins, env.WriteOptions = c.server.options.Plugins, c.writeOptions()
	}
	return env
}
