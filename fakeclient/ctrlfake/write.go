package ctrlfake

import (
	"cmp"
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kuberules/kuberules/fakeclient/internal/bridge"
	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/server"
)

func (i *interceptors) create(_ context.Context, fake client.WithWatch, obj client.Object, opts ...client.CreateOption) error {
	c, err := i.newCall(fake, server.Create, obj, "")
	if err != nil {
		return err
	}
	c.Name, c.Options = "", bridge.OptionsOf(*new(client.CreateOptions).ApplyOptions(opts).AsCreateOptions())
	return c.send(obj)
}

func (i *interceptors) update(_ context.Context, fake client.WithWatch, obj client.Object, opts ...client.UpdateOption) error {
	c, err := i.newCall(fake, server.Update, obj, "")
	if err != nil {
		return err
	}
	c.Options = bridge.OptionsOf(*new(client.UpdateOptions).ApplyOptions(opts).AsUpdateOptions())
	return c.send(obj)
}

func (i *interceptors) patch(_ context.Context, fake client.WithWatch, obj client.Object, patch client.Patch, opts ...client.PatchOption) error {
	c, err := i.newCall(fake, server.Patch, obj, "")
	if err != nil {
		return err
	}
	c.Options = *new(client.PatchOptions).ApplyOptions(opts).AsPatchOptions()
	return c.sendPatch(obj, patch)
}

func (i *interceptors) delete(_ context.Context, fake client.WithWatch, obj client.Object, opts ...client.DeleteOption) error {
	c, err := i.newCall(fake, server.Delete, obj, "")
	if err != nil {
		return err
	}
	c.DeleteOptions = *new(client.DeleteOptions).ApplyOptions(opts).AsDeleteOptions()
	_, err = c.do()
	return err
}

func (i *interceptors) deleteAllOf(_ context.Context, fake client.WithWatch, obj client.Object, opts ...client.DeleteAllOfOption) error {
	c, err := i.newCall(fake, server.List, obj, "")
	if err != nil {
		return err
	}
	options := new(client.DeleteAllOfOptions).ApplyOptions(opts)
	response, err := c.list(&options.ListOptions)
	if err != nil {
		return err
	}
	return i.link.DeleteAll(c.resource, response.Items, *options.AsDeleteOptions())
}

func (i *interceptors) createSubresource(ctx context.Context, fake client.Client, name string, obj, body client.Object, opts ...client.SubResourceCreateOption) error {
	c, err := i.newCall(fake, server.Create, obj, name)
	switch {
	case err != nil:
		return err
	case name == "token": // tests know the fake's own token by its text
		return i.cluster.Exclusively(func() error { return fake.SubResource(name).Create(ctx, bridge.Copy(obj), body, opts...) })
	}
	c.Options = bridge.OptionsOf(*new(client.SubResourceCreateOptions).ApplyOptions(opts).AsCreateOptions())
	return c.send(body)
}

func (i *interceptors) updateSubresource(_ context.Context, fake client.Client, name string, obj client.Object, opts ...client.SubResourceUpdateOption) error {
	c, err := i.newCall(fake, server.Update, obj, name)
	if err != nil {
		return err
	}
	options := new(client.SubResourceUpdateOptions).ApplyOptions(opts)
	if name == kinds.Scale && options.SubResourceBody == nil {
		return request.BadRequest("an update of scale needs a Scale: pass it with client.WithSubResourceBody")
	}
	c.Options = bridge.OptionsOf(*options.AsUpdateOptions())
	return c.send(cmp.Or(options.SubResourceBody, obj))
}

func (i *interceptors) patchSubresource(_ context.Context, fake client.Client, name string, obj client.Object, patch client.Patch, opts ...client.SubResourcePatchOption) error {
	c, err := i.newCall(fake, server.Patch, obj, name)
	if err != nil {
		return err
	}
	options := new(client.SubResourcePatchOptions).ApplyOptions(opts)
	c.Options = *options.AsPatchOptions()
	return c.sendPatch(cmp.Or(options.SubResourceBody, obj), patch)
}
