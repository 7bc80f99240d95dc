// Package ctrlfake makes controller-runtime's fake client default and reject
// Endpoints, StatefulSets and FlowSchemas as the API server of Kubernetes 1.34
// does. [github.com/kuberules/kuberules/fakeclient] lists what that covers.
package ctrlfake

import (
	"cmp"
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/fakeclient/internal/server"
)

// Interceptors returns the functions to pass to the WithInterceptorFuncs of one
// fake client: they remember who owns which field, so call it again for the next.
// To add interceptors of your own, wrap the built client in [interceptor.NewClient].
//
// An accepted write leaves the stored form in the caller's object, and a refused
// one leaves it as it was. Objects may be typed, unstructured or, for a patch,
// metadata only. The options apply to every write, except that the namespace is
// the object's.
func Interceptors(opts ...admission.Option) interceptor.Funcs {
	i := interceptors{server.New(opts)}
	return interceptor.Funcs{
		Create:            i.create,
		Update:            i.update,
		Patch:             i.patch,
		Apply:             i.apply,
		SubResourceUpdate: i.updateSubresource,
		SubResourcePatch:  i.patchSubresource,
	}
}

type interceptors struct{ server *server.Server }

func (i interceptors) create(ctx context.Context, c client.WithWatch, obj client.Object, opts ...client.CreateOption) error {
	call, ok := newCall(ctx, c, obj, "")
	if !ok {
		return c.Create(ctx, obj, opts...)
	}
	options := new(client.CreateOptions).ApplyOptions(opts)
	call.request.Options = metav1.PatchOptions{DryRun: options.DryRun, FieldManager: options.FieldManager}
	return call.send(i.server.Create, obj)
}

func (i interceptors) update(ctx context.Context, c client.WithWatch, obj client.Object, opts ...client.UpdateOption) error {
	call, ok := newCall(ctx, c, obj, "")
	if !ok {
		return c.Update(ctx, obj, opts...)
	}
	options := new(client.UpdateOptions).ApplyOptions(opts)
	call.request.Options = metav1.PatchOptions{DryRun: options.DryRun, FieldManager: options.FieldManager}
	return call.send(i.server.Update, obj)
}

func (i interceptors) updateSubresource(ctx context.Context, c client.Client, name string, obj client.Object, opts ...client.SubResourceUpdateOption) error {
	call, ok := newCall(ctx, c, obj, name)
	if !ok {
		return c.SubResource(name).Update(ctx, obj, opts...)
	}
	options := new(client.SubResourceUpdateOptions).ApplyOptions(opts)
	if name == server.Scale && options.SubResourceBody == nil {
		return apierrors.NewBadRequest("an update of scale needs a Scale: pass it with client.WithSubResourceBody")
	}
	call.request.Options = metav1.PatchOptions{DryRun: options.DryRun, FieldManager: options.FieldManager}
	return call.send(i.server.Update, cmp.Or(options.SubResourceBody, obj))
}

func (i interceptors) patch(ctx context.Context, c client.WithWatch, obj client.Object, patch client.Patch, opts ...client.PatchOption) error {
	call, ok := newCall(ctx, c, obj, "")
	if !ok {
		return c.Patch(ctx, obj, patch, opts...)
	}
	call.request.Options = *new(client.PatchOptions).ApplyOptions(opts).AsPatchOptions()
	return call.sendPatch(i.server.Patch, obj, patch)
}

func (i interceptors) patchSubresource(ctx context.Context, c client.Client, name string, obj client.Object, patch client.Patch, opts ...client.SubResourcePatchOption) error {
	call, ok := newCall(ctx, c, obj, name)
	if !ok {
		return c.SubResource(name).Patch(ctx, obj, patch, opts...)
	}
	options := new(client.SubResourcePatchOptions).ApplyOptions(opts)
	call.request.Options = *options.AsPatchOptions()
	return call.sendPatch(i.server.Patch, cmp.Or(options.SubResourceBody, obj), patch)
}

func (i interceptors) apply(ctx context.Context, c client.WithWatch, config runtime.ApplyConfiguration, opts ...client.ApplyOption) error {
	obj := new(unstructured.Unstructured)
	data, err := json.Marshal(config)
	if err == nil {
		err = json.Unmarshal(data, &obj.Object)
	}
	call, ok := newCall(ctx, c, obj, "")
	if err != nil || !ok {
		return c.Apply(ctx, config, opts...)
	}
	call.request.Options = *new(client.ApplyOptions).ApplyOptions(opts).AsPatchOptions()
	if err := call.sendPatch(i.server.Patch, obj, client.RawPatch(types.ApplyPatchType, data)); err != nil {
		return err
	}
	return server.Into(obj, config)
}

// A call is a request and the store that it is for.
type call struct {
	store   store
	request server.Request
}

// newCall reports false for an object that is left to the fake.
func newCall(ctx context.Context, c client.Client, obj client.Object, subresource string) (*call, bool) {
	kind, err := c.GroupVersionKindFor(obj)
	if err != nil || !server.Serves(kind) {
		return nil, false
	}
	return &call{
		store:   store{ctx: ctx, client: c, kind: kind},
		request: server.Request{Kind: kind, Namespace: obj.GetNamespace(), Name: obj.GetName(), Subresource: subresource},
	}, true
}

type verb func(server.Store, server.Request) (*unstructured.Unstructured, error)

func (c *call) send(verb verb, body client.Object) (err error) {
	if _, partial := body.(*metav1.PartialObjectMetadata); partial {
		return apierrors.NewBadRequest("metadata alone cannot be created or updated: use Patch")
	}
	if c.request.Object, err = server.Unstructured(body, c.request.BodyKind()); err != nil {
		return err
	}
	return c.answerInto(verb, body)
}

func (c *call) sendPatch(verb verb, body client.Object, patch client.Patch) (err error) {
	c.request.PatchType = patch.Type()
	if c.request.Patch, err = patch.Data(body); err != nil {
		return err
	}
	return c.answerInto(verb, body)
}

func (c *call) answerInto(verb verb, body client.Object) error {
	c.store.manager = client.FieldOwner(c.request.Options.FieldManager)
	answer, err := verb(c.store, c.request)
	if err != nil {
		return err
	}
	switch body.(type) {
	case runtime.Unstructured, *metav1.PartialObjectMetadata:
	default:
		answer.SetGroupVersionKind(schema.GroupVersionKind{}) // as the fake's Get leaves it
	}
	return server.Into(answer, body)
}
