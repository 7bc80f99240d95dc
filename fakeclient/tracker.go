package fakeclient

import (
	"reflect"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes/scheme"
	clienttesting "k8s.io/client-go/testing"

	"github.com/kuberules/kuberules/fakeclient/internal/bridge"
	"github.com/kuberules/kuberules/internal/server"
)

// tracker is the [bridge.Backing] of one of client-go's fakes.
type tracker struct {
	bridge.Tracker
	cluster *bridge.Cluster
	dynamic bool
	// returnsManagedFields is set for NewClientset. The other fakes show managedFields only for an object that is applied.
	returnsManagedFields bool
}

func newTracker(cluster *bridge.Cluster, client clienttesting.FakeClient) *tracker {
	t := &tracker{Tracker: bridge.Tracker{Objects: client.Tracker()}, cluster: cluster}
	_, t.dynamic = client.(dynamic.Interface)
	t.returnsManagedFields = reflect.TypeOf(t.Objects) == reflect.TypeOf(clienttesting.NewFieldManagedObjectTracker(nil, nil, nil))
	return t
}

func (*tracker) Sealed() bool { return false }

// Describe knows nothing: a client has UpdateStatus whether or not the kind has that subresource.
func (*tracker) Describe(bridge.Resource) (bridge.Traits, error) {
	return bridge.Traits{LearnsStatus: true}, nil
}

func (t *tracker) emptyList(r bridge.Resource) (runtime.Object, error) {
	const noNamespace = "/" // so that nothing is copied
	return t.Objects.List(r.GroupVersionResource, r.GroupVersionKind(), noNamespace)
}

// empty returns an object of the type that the tracker's lists hold.
func (t *tracker) empty(r bridge.Resource) (bridge.Object, error) {
	if t.dynamic {
		return bridge.Empty(nil, r.GroupVersionKind()), nil
	}
	list, err := t.emptyList(r)
	if err != nil {
		return bridge.Empty(scheme.Scheme, r.GroupVersionKind()), nil //nolint:nilerr // Some built-in kinds have no list.
	}
	return bridge.NewItem(list)
}

func (t *tracker) Native(r bridge.Resource, stored *server.Object) (bridge.Object, error) {
	obj, err := t.empty(r)
	if err == nil {
		err = t.cluster.Into(stored, obj)
	}
	if err != nil || t.returnsManagedFields {
		return obj, err
	}
	if !slices.ContainsFunc(stored.Typed.GetManagedFields(), func(e metav1.ManagedFieldsEntry) bool { return e.Operation == metav1.ManagedFieldsOperationApply }) {
		obj.SetManagedFields(nil)
	}
	if !t.dynamic {
		obj.GetObjectKind().SetGroupVersionKind(schema.GroupVersionKind{}) // NewClientset alone leaves it in
	}
	return obj, nil
}
