package ctrlfake

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kuberules/kuberules/fakeclient/internal/server"
	"github.com/kuberules/kuberules/internal/request"
)

// A call is a request and the fake that it is for.
type call struct {
	server.Request
	ctx     context.Context
	client  client.Client
	tracker *tracker
}

// route runs ours if the server takes a request for obj, and otherwise leaves it to fake.
func (i interceptors) route(ctx context.Context, c client.Client, obj client.Object, subresource string, fake func() error, ours func(*call) error) error {
	if request.IsNil(obj) {
		return server.Nil("object")
	}
	if call := i.newCall(ctx, c, obj, subresource); i.server.Serves(call.Request) {
		return ours(call)
	}
	return i.byFake(fake)
}

// routeWhole is route for a request that sends obj. As a real client does, the builder's
// refuses metadata alone for any kind: no list of its tracker could hold that.
func (i interceptors) routeWhole(ctx context.Context, c client.Client, obj client.Object, subresource string, fake func() error, ours func(*call) error) error {
	if _, partial := obj.(*metav1.PartialObjectMetadata); partial && i.tracker != nil {
		fake = onlyMetadata
	}
	return i.route(ctx, c, obj, subresource, fake, ours)
}

// byFake runs one of the fake's own writes. If we write straight to its tracker, the
// fake's lock does not exclude us, so this takes the server's.
func (i interceptors) byFake(write func() error) error {
	if i.tracker == nil {
		return write()
	}
	return i.server.Exclusively(write)
}

func (i interceptors) newCall(ctx context.Context, c client.Client, obj client.Object, subresource string) *call {
	kind, _ := c.GroupVersionKindFor(obj) // the fake reports an object that has none
	return &call{server.Request{Kind: kind, Namespace: obj.GetNamespace(), Name: obj.GetName(), Subresource: subresource}, ctx, c, i.tracker}
}

func (c *call) store() server.Store {
	if c.tracker != nil {
		return server.TrackerStore{Tracker: c.tracker, Scheme: c.client.Scheme(), TracksOwners: returnsManagedFields(c.client), Kind: c.Kind}
	}
	return store{ctx: c.ctx, client: c.client, kind: c.Kind, manager: client.FieldOwner(c.Options.FieldManager)}
}

func (c *call) send(verb server.Verb, body client.Object) (err error) {
	if _, partial := body.(*metav1.PartialObjectMetadata); partial {
		return onlyMetadata()
	}
	if isOwnStatus(c.ctx, body) { // as it was stored, with plain values added: the wire would change nothing
		c.Object = body
		body.GetObjectKind().SetGroupVersionKind(c.Kind)
	} else if c.Object, err = server.Transmitted(body, c.BodyKind()); err != nil {
		return err
	}
	return c.answerInto(verb, body)
}

func onlyMetadata() error {
	return apierrors.NewBadRequest("metadata alone cannot be created or updated: use Patch")
}

func (c *call) sendPatch(verb server.Verb, body client.Object, patch client.Patch) (err error) {
	if request.IsNil(body) {
		return server.Nil("body")
	}
	c.PatchType = patch.Type()
	if c.Patch, err = patch.Data(body); err != nil {
		return err
	}
	return c.answerInto(verb, body)
}

// answerInto leaves the response in an object or an apply configuration.
func (c *call) answerInto(verb server.Verb, target any) error {
	answer, err := verb(c.store(), c.Request)
	if err != nil {
		return err
	}
	if c.tracker != nil && !returnsManagedFields(c.client) {
		answer.SetManagedFields(nil) // an object that the fake started with may have some
	}
	switch target.(type) {
	case runtime.Unstructured, *metav1.PartialObjectMetadata:
	case runtime.Object:
		answer.GetObjectKind().SetGroupVersionKind(schema.GroupVersionKind{}) // as the fake's Get leaves it
	}
	return server.Into(answer, target)
}
