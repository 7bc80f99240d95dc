package ctrlfake

import (
	"context"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/uuid"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/kuberules/kuberules/fakeclient/internal/simulator"
	"github.com/kuberules/kuberules/internal/request"
)

// lifecycle adds what the garbage collector needs of a server to the interceptors in
// next. It waits for a simulator: without one, nothing would finish an orphan deletion.
type lifecycle struct {
	own      interceptors
	next     interceptor.Funcs
	attached atomic.Bool
}

func (i interceptors) simulable(next interceptor.Funcs) interceptor.Funcs {
	l, funcs := &lifecycle{own: i, next: next}, next
	funcs.Get, funcs.Create, funcs.Delete, funcs.DeleteAllOf = l.get, l.create, l.delete, l.deleteAllOf
	return funcs
}

// greeting is the context key of the request by which a simulator finds the lifecycle,
// through whatever the user has wrapped the client in. Its value is a *backing.
type greeting struct{}

// attach switches on the lifecycle of c, and returns what lies behind it; c if it has none.
func attach(c client.Client) backing {
	found := interceptors{}.behind(c)
	_ = c.Get(context.WithValue(context.Background(), greeting{}, &found), client.ObjectKey{Name: "simulator"}, new(corev1.Namespace))
	return found
}

func (i interceptors) behind(fake client.Client) backing {
	b := backing{clientReader{fake}, func(ctx context.Context, obj client.Object) error {
		return i.byFake(func() error { return fake.Update(ctx, obj) })
	}}
	if i.tracker != nil {
		b.Reader = trackerReader{clientReader{fake}, i.tracker}
	}
	return b
}

func (l *lifecycle) get(ctx context.Context, c client.WithWatch, key client.ObjectKey, obj client.Object, opts ...client.GetOption) error {
	if found, greeted := valueIn(ctx, greeting{}).(*backing); greeted {
		*found = l.own.behind(c)
		l.attached.Store(true)
		return nil
	}
	return interceptor.NewClient(c, l.next).Get(ctx, key, obj, opts...)
}

func (l *lifecycle) create(ctx context.Context, c client.WithWatch, obj client.Object, opts ...client.CreateOption) error {
	next := interceptor.NewClient(c, l.next)
	if !l.attached.Load() || request.IsNil(obj) || obj.GetUID() != "" {
		return next.Create(ctx, obj, opts...)
	}
	obj.SetUID(uuid.NewUUID())
	err := next.Create(ctx, obj, opts...)
	if err != nil {
		obj.SetUID("")
	}
	return err
}

func (l *lifecycle) delete(ctx context.Context, c client.WithWatch, obj client.Object, opts ...client.DeleteOption) error {
	next := interceptor.NewClient(c, l.next)
	if !l.attached.Load() || request.IsNil(obj) {
		return next.Delete(ctx, obj, opts...)
	}
	kind, err := c.GroupVersionKindFor(obj)
	if err != nil {
		return err
	}
	fake := l.own.behind(c)
	stored, err := fake.Get(ctx, kind, obj.GetNamespace(), obj.GetName())
	if err != nil {
		return err
	}
	options := new(client.DeleteOptions).ApplyOptions(opts)
	if err := fake.mark(ctx, kind, stored, options); err != nil {
		return err
	}
	options.Preconditions = nil // they held, before the finalizer changed the resourceVersion
	return client.IgnoreNotFound(next.Delete(ctx, obj, options))
}

func (l *lifecycle) deleteAllOf(ctx context.Context, c client.WithWatch, obj client.Object, opts ...client.DeleteAllOfOption) error {
	if l.attached.Load() && !request.IsNil(obj) {
		kind, err := c.GroupVersionKindFor(obj)
		if err != nil {
			return err
		}
		options := new(client.DeleteAllOfOptions).ApplyOptions(opts)
		chosen, err := listAll(ctx, c, kind, &options.ListOptions)
		for i := 0; i < len(chosen) && err == nil; i++ {
			err = l.own.behind(c).mark(ctx, kind, chosen[i], &options.DeleteOptions)
		}
		if err != nil {
			return err
		}
	}
	return l.own.byFake(func() error { return c.DeleteAllOf(ctx, obj, opts...) })
}

// mark stores the finalizer that a deletion asks for.
func (b backing) mark(ctx context.Context, kind simulator.Kind, stored client.Object, options *client.DeleteOptions) error {
	changed, err := simulator.MarkForDeletion(kind, stored, options.AsDeleteOptions())
	if err != nil || !changed || len(options.DryRun) > 0 {
		return err
	}
	return b.overwrite(ctx, stored)
}
