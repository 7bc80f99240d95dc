package fakeclient

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes/scheme"
	clienttesting "k8s.io/client-go/testing"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/fakeclient/internal/server"
	"github.com/kuberules/kuberules/fakeclient/internal/simulator"
	"github.com/kuberules/kuberules/internal/request"
)

// Simulate returns the controllers for a clientset or a dynamic fake, as the cluster
// that opts describe has them. Call it after [Install], with the same options, and
// before the client is in use: from then on each new object gets a uid, and a deletion
// heeds finalizers and its propagation policy.
//
// Without [Install] it works too, and gives each set its defaults when it next runs.
func Simulate(client clienttesting.FakeClient, opts ...admission.Option) *Simulator {
	return (*Simulator)(simulator.New(adapt(client, simulator.KindsIn(scheme.Scheme)), opts))
}

// Include has the garbage collector see kinds that live in another of client-go's
// fakes, such as a generated clientset, or the custom resources of a dynamic fake.
// Deletions in that fake change as under [Simulate]. An owner of a kind that the
// simulator cannot see is taken to exist.
func (s *Simulator) Include(client clienttesting.FakeClient, kinds ...schema.GroupVersionKind) {
	if adapted := adapt(client, slices.Clone(kinds)); adapted != nil {
		s.engine().Include(adapted)
	}
}

// simulated is a [simulator.Client]. It reads from the tracker, so that the fake
// records only the writes.
type simulated struct {
	client  clienttesting.FakeClient
	kinds   []simulator.Kind
	dynamic bool
}

func adapt(client clienttesting.FakeClient, kinds []simulator.Kind) simulator.Client {
	if request.IsNil(client) || client.Tracker() == nil {
		return nil
	}
	l := lifecycle{client.Tracker(), map[schema.GroupVersionResource]simulator.Kind{}}
	for _, kind := range kinds {
		l.kinds[resourceOf(kind)] = kind
	}
	client.PrependReactor("*", "*", l.react)
	_, isDynamic := client.(dynamic.Interface)
	return simulated{client, kinds, isDynamic}
}

// resourceOf guesses as the fakes' trackers do.
func resourceOf(kind simulator.Kind) schema.GroupVersionResource {
	resource, _ := meta.UnsafeGuessKindToResource(kind)
	return resource
}

func (s simulated) Kinds() []simulator.Kind {
	return slices.DeleteFunc(slices.Clone(s.kinds), func(kind simulator.Kind) bool {
		if !s.dynamic {
			return false
		}
		_, err := s.client.Tracker().List(resourceOf(kind), kind, metav1.NamespaceAll)
		return runtime.IsNotRegisteredError(err) && scheme.Scheme.Recognizes(kind)
	})
}

func (s simulated) List(_ context.Context, kind simulator.Kind) (objects []simulator.Object, _ error) {
	list, err := s.client.Tracker().List(resourceOf(kind), kind, metav1.NamespaceAll)
	if err != nil {
		return nil, err
	}
	err = meta.EachListItem(list, func(item runtime.Object) error {
		obj, err := s.read(kind, item)
		objects = append(objects, obj)
		return err
	})
	return objects, err
}

func (s simulated) Get(_ context.Context, kind simulator.Kind, namespace, name string) (simulator.Object, error) {
	obj, err := s.client.Tracker().Get(resourceOf(kind), namespace, name)
	if err != nil {
		return nil, err
	}
	return s.read(kind, obj)
}

func (s simulated) Create(ctx context.Context, kind simulator.Kind, obj simulator.Object) (simulator.Object, error) {
	return s.send(ctx, kind, obj, func(body runtime.Object) error {
		return s.invoke(clienttesting.NewCreateActionWithOptions(resourceOf(kind), obj.GetNamespace(), body, metav1.CreateOptions{FieldManager: server.ControllerManager}))
	})
}

func (s simulated) Update(ctx context.Context, kind simulator.Kind, obj simulator.Object) (simulator.Object, error) {
	return s.send(ctx, kind, obj, func(body runtime.Object) error {
		return s.invoke(clienttesting.NewUpdateActionWithOptions(resourceOf(kind), obj.GetNamespace(), body, metav1.UpdateOptions{FieldManager: server.ControllerManager}))
	})
}

func (s simulated) UpdateStatus(ctx context.Context, kind simulator.Kind, obj simulator.Object) (simulator.Object, error) {
	return s.send(ctx, kind, obj, func(body runtime.Object) error {
		return s.invoke(clienttesting.NewUpdateSubresourceActionWithOptions(resourceOf(kind), "status", obj.GetNamespace(), body, metav1.UpdateOptions{FieldManager: server.ControllerManager}))
	})
}

func (s simulated) Overwrite(ctx context.Context, kind simulator.Kind, obj simulator.Object) (simulator.Object, error) {
	return s.send(ctx, kind, obj, func(body runtime.Object) error {
		return s.client.Tracker().Update(resourceOf(kind), body, obj.GetNamespace())
	})
}

func (s simulated) Delete(_ context.Context, kind simulator.Kind, obj simulator.Object, opts metav1.DeleteOptions) error {
	return s.invoke(clienttesting.NewDeleteActionWithOptions(resourceOf(kind), obj.GetNamespace(), obj.GetName(), opts))
}

func (s simulated) invoke(action clienttesting.Action) error {
	_, err := s.client.Invokes(action, nil)
	return err
}

// send gives write the object in the form that the fake stores, and returns what it then holds.
func (s simulated) send(ctx context.Context, kind simulator.Kind, obj simulator.Object, write func(runtime.Object) error) (simulator.Object, error) {
	body := runtime.Object(obj)
	if s.dynamic {
		content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(obj)
		if err != nil {
			return nil, err
		}
		body = &unstructured.Unstructured{Object: content}
		body.GetObjectKind().SetGroupVersionKind(kind)
	}
	if err := write(body); err != nil {
		return nil, err
	}
	return s.Get(ctx, kind, obj.GetNamespace(), obj.GetName())
}

// read gives an unstructured object its Go type, if it is of a kind that the controllers look into.
func (s simulated) read(kind simulator.Kind, stored runtime.Object) (simulator.Object, error) {
	if content, ok := stored.(runtime.Unstructured); ok && simulator.NeedsType(kind) {
		typed, err := scheme.Scheme.New(kind)
		if err == nil {
			err = runtime.DefaultUnstructuredConverter.FromUnstructured(content.UnstructuredContent(), typed)
		}
		if stored = typed; err != nil {
			return nil, err
		}
	}
	obj, ok := stored.(simulator.Object)
	if !ok {
		return nil, fmt.Errorf("a %T has no metadata", stored)
	}
	return obj, nil
}
