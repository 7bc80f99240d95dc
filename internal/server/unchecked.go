package server

// This file has the unchecked access that package standard and the fakes need beside [Server.Do].

import (
	"cmp"
	"context"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/uuid"

	"github.com/kuberules/kuberules/internal/request"
)

// Seed stores obj without a check, in the place of any object of its name. It gets a uid, a
// creationTimestamp and a resourceVersion where it has none. The result is in the version of resource.
func (s *Server) Seed(resource schema.GroupVersionResource, obj runtime.Object) (*Object, error) {
	c, err := s.uncheckedCall(resource)
	if err != nil {
		return nil, err
	}
	c.Object = obj
	err = c.retry((*call).seed)
	return c.response.Object, err
}

// Purge removes an object, whatever holds it back. It is no error if there is none.
func (s *Server) Purge(resource schema.GroupVersionResource, namespace, name string) error {
	c, err := s.uncheckedCall(resource)
	if err != nil {
		return err
	}
	return c.retry(func(c *call) error {
		if c.stored = s.store.get(c.storedAs(), namespace, name); c.stored == nil {
			return nil
		}
		return c.remove()
	})
}

func (s *Server) uncheckedCall(resource schema.GroupVersionResource) (*call, error) {
	c := s.newCall(context.Background(), Request{Resource: resource})
	kind := c.catalog.kinds.ByResource(resource)
	if kind == nil {
		return nil, request.BadRequest("the server has no resource %q in %q", resource.Resource, resource.GroupVersion())
	}
	c.address(kind)
	c.internal, c.version = true, resource.GroupVersion().WithKind(kind.Kind)
	return c, nil
}

func (c *call) seed() error {
	obj, err := c.sent()
	if err != nil {
		return err
	}
	m := obj.Typed
	if !c.kind.Namespaced() {
		m.SetNamespace("")
	}
	c.stored = c.server.store.get(c.storedAs(), m.GetNamespace(), m.GetName())
	uid, created := uuid.NewUUID(), c.server.Timestamp()
	if c.stored != nil {
		uid, created = c.stored.Typed.GetUID(), c.stored.Typed.GetCreationTimestamp()
		if m.GetResourceVersion() == c.stored.Typed.GetResourceVersion() {
			m.SetResourceVersion("")
		}
	}
	m.SetUID(cmp.Or(m.GetUID(), uid))
	m.SetCreationTimestamp(cmp.Or(m.GetCreationTimestamp(), created))
	next, err := c.storable(obj)
	if err == nil {
		err = c.commit(Change{Old: c.stored, New: next})
	}
	if err == nil {
		c.response.Object, err = c.view(next)
	}
	return err
}

// View returns a stored object in the version of a resource, or nil if it is of another kind.
func (s *Server) View(resource schema.GroupVersionResource, stored *Object) (*Object, error) {
	c, err := s.uncheckedCall(resource)
	if err != nil || c.storedAs() != stored.Kind.GroupKind() {
		return nil, err
	}
	return c.view(stored)
}
