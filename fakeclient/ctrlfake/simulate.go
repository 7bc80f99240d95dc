package ctrlfake

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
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
// has them. Give it the options of [NewClientBuilder] or [Interceptors], and call it before
// the client is in use: from then on each new object gets a uid, and a deletion heeds its
// propagation policy.
//
// A fake without either works too. It deletes only in the background, and its
// sets get their defaults and generations when the simulator next runs.
func Simulate(c client.Client, opts ...admission.Option) *Simulator {
	if request.IsNil(c) {
		return (*Simulator)(simulator.New(nil, opts))
	}
	return (*Simulator)(simulator.New(simulated{attach(c), c}, opts))
}

// simulated is a [simulator.Client].
type simulated struct {
	backing
	// client takes the writes.
	client client.Client
}

// backing is what lies behind all interceptors, as far as that can be reached.
type backing struct {
	simulator.Reader
	overwrite func(context.Context, client.Object) error
}

// ownStatus is the context key of the object whose status a simulator writes.
type ownStatus struct{}

func isOwnStatus(ctx context.Context, obj client.Object) bool {
	return valueIn(ctx, ownStatus{}) == any(obj)
}

const fieldOwner = client.FieldOwner(server.ControllerManager)

func (s simulated) Create(ctx context.Context, _ simulator.Kind, obj simulator.Object) (simulator.Object, error) {
	return obj, s.client.Create(ctx, obj, fieldOwner)
}

func (s simulated) Update(ctx context.Context, _ simulator.Kind, obj simulator.Object) (simulator.Object, error) {
	return obj, s.client.Update(ctx, obj, fieldOwner)
}

func (s simulated) UpdateStatus(ctx context.Context, _ simulator.Kind, obj simulator.Object) (simulator.Object, error) {
	return obj, s.client.Status().Update(context.WithValue(ctx, ownStatus{}, obj), obj, fieldOwner)
}

func (s simulated) Overwrite(ctx context.Context, _ simulator.Kind, obj simulator.Object) (simulator.Object, error) {
	return obj, s.overwrite(ctx, obj)
}

func (s simulated) Delete(ctx context.Context, _ simulator.Kind, obj simulator.Object, opts metav1.DeleteOptions) error {
	return s.client.Delete(ctx, obj, &client.DeleteOptions{PropagationPolicy: opts.PropagationPolicy, GracePeriodSeconds: opts.GracePeriodSeconds})
}

// valueIn takes a nil context, as the fake does.
func valueIn(ctx context.Context, key any) any {
	if ctx == nil {
		return nil
	}
	return ctx.Value(key)
}
