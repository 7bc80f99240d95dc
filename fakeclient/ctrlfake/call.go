package ctrlfake

import (
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kuberules/kuberules/fakeclient/internal/bridge"
	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/server"
)

// call is a request under way.
type call struct {
	server.Request
	*interceptors
	resource bridge.Resource
}

// newCall addresses a request to the kind of an object or a list, and to the object's name.
func (i *interceptors) newCall(fake client.Client, verb server.Verb, obj runtime.Object, subresource string) (*call, error) {
	if request.IsNil(obj) {
		return nil, bridge.Nil("object")
	}
	i.connect(fake)
	c := &call{Request: server.Request{Verb: verb, Subresource: subresource}, interceptors: i}
	err := i.cluster.Exclusively(func() error { // as the fake may add to its scheme
		kind, err := fake.GroupVersionKindFor(obj)
		if err != nil {
			return err
		}
		if named, ok := obj.(client.Object); ok {
			c.Namespace, c.Name = named.GetNamespace(), named.GetName()
		} else {
			kind.Kind = strings.TrimSuffix(kind.Kind, "List")
		}
		c.resource = bridge.ResourceOf(kind)
		return i.backing.probeOnce(c.resource)
	})
	return c, err
}

func (c *call) do() (server.Response, error) {
	if c.Name == "" && c.Verb != server.List && (c.Verb != server.Create || c.Subresource != "") {
		if c.Verb == server.Get || c.Verb == server.Delete {
			return server.Response{}, apierrors.NewNotFound(c.resource.GroupResource(), "")
		}
		return server.Response{}, request.BadRequest("a request for one of %s needs a name", c.resource.GroupResource())
	}
	return c.link.Do(c.resource, c.Request)
}

// send refuses metadata alone, as a real client does.
func (c *call) send(body client.Object) (err error) {
	if _, partial := body.(*metav1.PartialObjectMetadata); partial {
		return request.BadRequest("metadata alone cannot be created or updated: use Patch")
	}
	sent, err := c.cluster.Transmitted(body)
	if err != nil {
		return err
	}
	if c.Subresource != "" && sent.GetName() == "" { // a real client names the body after its object
		sent = bridge.Copy(sent)
		sent.SetName(c.Name)
	}
	c.Object = sent
	return c.answerInto(body)
}

func (c *call) sendPatch(body client.Object, patch client.Patch) (err error) {
	switch {
	case request.IsNil(patch):
		return bridge.Nil("patch")
	case request.IsNil(body):
		return bridge.Nil("body")
	}
	c.PatchType = patch.Type()
	if c.Body, err = patch.Data(body); err != nil {
		return err
	}
	return c.answerInto(body)
}

// answerInto leaves the response in an object or an apply configuration.
func (c *call) answerInto(target any) error {
	response, err := c.do()
	if err != nil || response.Status != nil {
		return err
	}
	return c.backing.into(response.Object, target)
}

// into fills target as the fake's own Get would.
func (b *backing) into(obj *server.Object, target any) error {
	if err := b.cluster.Into(obj, target); err != nil {
		return err
	}
	if filled, ok := target.(metav1.Object); ok && !b.returnsManagedFields {
		filled.SetManagedFields(nil)
	}
	switch filled := target.(type) {
	case runtime.Unstructured, *metav1.PartialObjectMetadata:
	case runtime.Object:
		filled.GetObjectKind().SetGroupVersionKind(schema.GroupVersionKind{})
	}
	return nil
}
