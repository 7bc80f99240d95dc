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

// A call is a request and the store that it is for.
type call struct {
	server.Request
	store store
}

// route runs ours if the server takes a request for obj, and otherwise leaves it to fake.
func (i interceptors) route(ctx context.Context, c client.Client, obj client.Object, subresource string, fake func() error, ours func(*call) error) error {
	if request.IsNil(obj) {
		return server.Nil("object")
	}
	kind, _ := c.GroupVersionKindFor(obj) // the fake reports an object that has none
	request := server.Request{Kind: kind, Namespace: obj.GetNamespace(), Name: obj.GetName(), Subresource: subresource}
	if !i.server.Serves(request) {
		return fake()
	}
	return ours(&call{request, store{ctx: ctx, client: c, kind: kind}})
}

func (c *call) send(verb server.Verb, body client.Object) (err error) {
	if _, partial := body.(*metav1.PartialObjectMetadata); partial {
		return apierrors.NewBadRequest("metadata alone cannot be created or updated: use Patch")
	}
	if c.Object, err = server.Unstructured(body, c.BodyKind()); err != nil {
		return err
	}
	return c.answerInto(verb, body)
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
	c.store.manager = client.FieldOwner(c.Options.FieldManager)
	answer, err := verb(c.store, c.Request)
	if err != nil {
		return err
	}
	switch target.(type) {
	case runtime.Unstructured, *metav1.PartialObjectMetadata:
	case runtime.Object:
		answer.SetGroupVersionKind(schema.GroupVersionKind{}) // as the fake's Get leaves it
	}
	return server.Into(answer, target)
}
