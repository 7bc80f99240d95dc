// Package ctrlfake makes controller-runtime's fake client default and reject objects as
// an API server does. [github.com/kuberules/kuberules/fakeclient] lists what that
// covers, and has the options for warnings.
//
// Start from [NewClientBuilder], or give a builder of your own the [Interceptors].
// [Simulate] adds the controllers.
package ctrlfake

import (
	"cmp"
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/fakeclient/internal/server"
	"github.com/kuberules/kuberules/internal/request"
)

// Interceptors returns the functions to pass to the WithInterceptorFuncs of one
// fake client: they remember who owns which field, so call it again for the next.
// To add interceptors of your own, wrap the built client in [interceptor.NewClient].
//
// An accepted write leaves the stored form in the caller's object, and a refused
// one leaves it as it was. Objects may be typed, unstructured or, for a patch or a
// delete, metadata only. The options apply to every write, except that the namespace
// is the object's.
func Interceptors(opts ...admission.Option) interceptor.Funcs {
	return interceptors{server: server.New(opts)}.funcs()
}

type interceptors struct {
	server *server.Server
	// tracker is the fake's own, or nil if that cannot be reached.
	tracker *tracker
}

func (i interceptors) funcs() interceptor.Funcs {
	funcs := interceptor.Funcs{
		Create:            i.create,
		Update:            i.update,
		Patch:             i.patch,
		Apply:             i.apply,
		Delete:            i.delete,
		SubResourceGet:    i.getSubresource,
		SubResourceCreate: i.createSubresource,
		SubResourceUpdate: i.updateSubresource,
		SubResourcePatch:  i.patchSubresource,
	}
	i.interceptSubresourceApply(&funcs)
	return i.simulable(funcs)
}

func (i interceptors) create(ctx context.Context, c client.WithWatch, obj client.Object, opts ...client.CreateOption) error {
	return i.routeWhole(ctx, c, obj, "", func() error { return c.Create(ctx, obj, opts...) }, func(call *call) error {
		call.Options = server.OptionsOf(*new(client.CreateOptions).ApplyOptions(opts).AsCreateOptions())
		return call.send(i.server.Create, obj)
	})
}

func (i interceptors) update(ctx context.Context, c client.WithWatch, obj client.Object, opts ...client.UpdateOption) error {
	return i.routeWhole(ctx, c, obj, "", func() error { return c.Update(ctx, obj, opts...) }, func(call *call) error {
		call.Options = server.OptionsOf(*new(client.UpdateOptions).ApplyOptions(opts).AsUpdateOptions())
		return call.send(i.server.Update, obj)
	})
}

// createSubresource leaves an eviction or a token to the fake.
func (i interceptors) createSubresource(ctx context.Context, c client.Client, name string, obj, body client.Object, opts ...client.SubResourceCreateOption) error {
	return i.byFake(func() error { return c.SubResource(name).Create(ctx, obj, body, opts...) })
}

func (i interceptors) updateSubresource(ctx context.Context, c client.Client, name string, obj client.Object, opts ...client.SubResourceUpdateOption) error {
	fake := func() error {
		if i.tracker != nil && isOwnStatus(ctx, obj) && name == server.Status && len(opts) == 1 {
			return i.newCall(ctx, c, obj, name).send(storeStatus, obj)
		}
		return c.SubResource(name).Update(ctx, obj, opts...)
	}
	return i.routeWhole(ctx, c, obj, name, fake, func(call *call) error {
		options := new(client.SubResourceUpdateOptions).ApplyOptions(opts)
		if name == server.Scale && options.SubResourceBody == nil {
			return apierrors.NewBadRequest("an update of scale needs a Scale: pass it with client.WithSubResourceBody")
		}
		call.Options = server.OptionsOf(*options.AsUpdateOptions())
		return call.send(i.server.Update, cmp.Or(options.SubResourceBody, obj))
	})
}

func (i interceptors) patch(ctx context.Context, c client.WithWatch, obj client.Object, patch client.Patch, opts ...client.PatchOption) error {
	if request.IsNil(patch) {
		return server.Nil("patch")
	}
	return i.route(ctx, c, obj, "", func() error { return c.Patch(ctx, obj, patch, opts...) }, func(call *call) error {
		call.Options = *new(client.PatchOptions).ApplyOptions(opts).AsPatchOptions()
		return call.sendPatch(i.server.Patch, obj, patch)
	})
}

func (i interceptors) patchSubresource(ctx context.Context, c client.Client, name string, obj client.Object, patch client.Patch, opts ...client.SubResourcePatchOption) error {
	if request.IsNil(patch) {
		return server.Nil("patch")
	}
	return i.route(ctx, c, obj, name, func() error { return c.SubResource(name).Patch(ctx, obj, patch, opts...) }, func(call *call) error {
		options := new(client.SubResourcePatchOptions).ApplyOptions(opts)
		call.Options = *options.AsPatchOptions()
		return call.sendPatch(i.server.Patch, cmp.Or(options.SubResourceBody, obj), patch)
	})
}

func (i interceptors) delete(ctx context.Context, c client.WithWatch, obj client.Object, opts ...client.DeleteOption) error {
	return i.route(ctx, c, obj, "", func() error { return c.Delete(ctx, obj, opts...) }, func(call *call) error {
		o := new(client.DeleteOptions).ApplyOptions(opts).AsDeleteOptions()
		call.Options.DryRun, call.Preconditions = o.DryRun, o.Preconditions
		_, err := i.server.Delete(call.store(), call.Request)
		return err
	})
}

func (i interceptors) getSubresource(ctx context.Context, c client.Client, name string, obj, into client.Object, opts ...client.SubResourceGetOption) error {
	if request.IsNil(into) {
		return server.Nil("subresource")
	}
	fake := func() error { return c.SubResource(name).Get(ctx, obj, into, opts...) }
	return i.route(ctx, c, obj, name, fake, func(call *call) error {
		if name != server.Scale {
			return fake()
		}
		return call.answerInto(i.server.GetScale, into)
	})
}
