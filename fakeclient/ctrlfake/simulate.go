package ctrlfake

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/fakeclient"
	"github.com/kuberules/kuberules/fakeclient/internal/server"
	"github.com/kuberules/kuberules/fakeclient/internal/simulator"
	"github.com/kuberules/kuberules/internal/request"
)

// Simulator runs a cluster's controllers on a fake client.
type Simulator = fakeclient.Simulator

// Simulate returns the controllers for a fake client, as the cluster that opts describe
// has them. Give it the options of the client's [Interceptors], and call it before the
// client is in use: from then on each new object gets a uid, and a deletion heeds its
// propagation policy.
//
// A fake without [Interceptors] works too. It deletes only in the background, and its
// sets get their defaults and generations when the simulator next runs.
func Simulate(c client.Client, opts ...admission.Option) *Simulator {
	if request.IsNil(c) {
		return (*Simulator)(simulator.New(nil, opts))
	}
	return (*Simulator)(simulator.New(simulated{client: c, store: attach(c)}, opts))
}

// simulated is a [simulator.Client].
type simulated struct {
	// client takes the writes. store is the fake behind all interceptors, if it can be reached.
	client, store client.Client
}

func (s simulated) Kinds() []simulator.Kind { return simulator.KindsIn(s.client.Scheme()) }

func (s simulated) List(ctx context.Context, kind simulator.Kind) ([]simulator.Object, error) {
	return listAll(ctx, s.store, kind)
}

func listAll(ctx context.Context, c client.Client, kind simulator.Kind, opts ...client.ListOption) (objects []simulator.Object, _ error) {
	list := newOf[client.ObjectList](c.Scheme(), simulator.ListOf(kind), new(unstructured.UnstructuredList))
	if err := c.List(ctx, list, opts...); err != nil {
		return nil, err
	}
	err := meta.EachListItem(list, func(item runtime.Object) error {
		obj, ok := item.(simulator.Object)
		if !ok {
			return fmt.Errorf("a %T has no metadata", item)
		}
		objects = append(objects, obj)
		return nil
	})
	return objects, err
}

func (s simulated) Get(ctx context.Context, kind simulator.Kind, namespace, name string) (simulator.Object, error) {
	obj := newOf[client.Object](s.store.Scheme(), kind, new(unstructured.Unstructured))
	return obj, s.store.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, obj)
}

// newOf returns an empty object of the scheme's type for a kind, or else untyped.
func newOf[T runtime.Object](scheme *runtime.Scheme, kind simulator.Kind, untyped T) T {
	made, _ := scheme.New(kind)
	obj, ok := made.(T)
	if !ok {
		obj = untyped
	}
	obj.GetObjectKind().SetGroupVersionKind(kind)
	return obj
}

const fieldOwner = client.FieldOwner(server.ControllerManager)

func (s simulated) Create(ctx context.Context, _ simulator.Kind, obj simulator.Object) (simulator.Object, error) {
	return obj, s.client.Create(ctx, obj, fieldOwner)
}

func (s simulated) Update(ctx context.Context, _ simulator.Kind, obj simulator.Object) (simulator.Object, error) {
	return obj, s.client.Update(ctx, obj, fieldOwner)
}

func (s simulated) UpdateStatus(ctx context.Context, _ simulator.Kind, obj simulator.Object) (simulator.Object, error) {
	return obj, s.client.Status().Update(ctx, obj, fieldOwner)
}

func (s simulated) Overwrite(ctx context.Context, _ simulator.Kind, obj simulator.Object) (simulator.Object, error) {
	return obj, s.store.Update(ctx, obj)
}

func (s simulated) Delete(ctx context.Context, _ simulator.Kind, obj simulator.Object, opts metav1.DeleteOptions) error {
	return s.client.Delete(ctx, obj, &client.DeleteOptions{PropagationPolicy: opts.PropagationPolicy, GracePeriodSeconds: opts.GracePeriodSeconds})
}
