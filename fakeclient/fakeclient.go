// Package fakeclient makes client-go's fake clients default and reject Endpoints,
// StatefulSets and FlowSchemas as the API server of Kubernetes 1.34 does. Its
// subpackage ctrlfake does the same for controller-runtime, which this package
// does not import.
//
// For these kinds, a create, update, patch or apply, of the object, its status or
// its scale, goes through package admission, and:
//
//   - a refused write or a dry run leaves the store as it was, and raises no event;
//   - so does a write that changes nothing;
//   - a new object gets a uid, a creationTimestamp and, from generateName, a free name;
//   - a write with a stale resourceVersion is a conflict, and so is an apply to a
//     field that another manager owns.
//
// Other kinds, lists, watches and deletes are left to the fake. So are the objects
// that it starts with: they are neither checked nor defaulted until they are written.
// Warnings are dropped, and no controller runs.
package fakeclient

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	clienttesting "k8s.io/client-go/testing"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/fakeclient/internal/server"
)

// Install puts a reactor in front of those that client has, and returns client: a
// clientset from NewClientset or NewSimpleClientset, or the dynamic fake. Call it
// before the client is in use. Reactors that are prepended later still come first,
// and the client records each action as it was sent.
//
// The options apply to every write, except that the namespace is the request's.
//
// The dynamic fake drops a request's options before any reactor sees them. There a
// dry run is a real write, and every apply is forced and has the same manager.
func Install[Client clienttesting.FakeClient](client Client, opts ...admission.Option) Client {
	_, isDynamic := any(client).(dynamic.Interface)
	r := reactor{server: server.New(opts), tracker: client.Tracker(), dynamic: isDynamic}
	client.PrependReactor("*", "*", r.react)
	return client
}

type reactor struct {
	server  *server.Server
	tracker clienttesting.ObjectTracker
	dynamic bool
}

func (r reactor) react(action clienttesting.Action) (handled bool, obj runtime.Object, err error) {
	kind, ok := server.KindOf(action.GetResource())
	if !ok {
		return false, nil, nil
	}
	req := server.Request{Kind: kind, Namespace: action.GetNamespace(), Subresource: action.GetSubresource()}
	verb, body := r.route(action, &req)
	if verb == nil {
		return false, nil, nil
	}
	if body != nil {
		if req.Object, err = server.Unstructured(body, req.BodyKind()); err != nil {
			return true, nil, err
		}
		req.Name = req.Object.GetName()
	}

	store := store{r.tracker, action.GetResource(), kind, r.dynamic, req.Options.FieldManager}
	answer, err := verb(store, req)
	switch {
	case err != nil:
		return true, nil, err
	case len(req.Options.DryRun) > 0 || req.Subresource == server.Scale:
		obj, err = store.native(answer)
	default: // exactly what a Get returns next
		obj, err = r.tracker.Get(action.GetResource(), answer.GetNamespace(), answer.GetName())
	}
	return true, obj, err
}

type verb func(server.Store, server.Request) (*unstructured.Unstructured, error)

// route completes req from action. The verb is nil for what the fake can answer.
func (r reactor) route(action clienttesting.Action, req *server.Request) (_ verb, body runtime.Object) {
	switch action := action.(type) {
	case clienttesting.CreateActionImpl:
		if req.Subresource == "" {
			req.Options = metav1.PatchOptions{DryRun: action.CreateOptions.DryRun, FieldManager: action.CreateOptions.FieldManager}
			return r.server.Create, action.Object
		}
	case clienttesting.UpdateActionImpl:
		req.Options = metav1.PatchOptions{DryRun: action.UpdateOptions.DryRun, FieldManager: action.UpdateOptions.FieldManager}
		return r.server.Update, action.Object
	case clienttesting.PatchActionImpl:
		req.Name, req.PatchType, req.Patch, req.Options = action.Name, action.PatchType, action.Patch, action.PatchOptions
		if r.dynamic && req.PatchType == types.ApplyPatchType && req.Options.FieldManager == "" {
			req.Options.FieldManager, req.Options.Force = "dynamic", ptr.To(true)
		}
		return r.server.Patch, nil
	case clienttesting.GetActionImpl:
		if req.Subresource == server.Scale {
			req.Name = action.Name
			return r.server.GetScale, nil
		}
	}
	return nil, nil
}
