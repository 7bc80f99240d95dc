// Package fakeclient makes client-go's fake clients default and reject objects as an API
// server does. Its subpackage ctrlfake does the same for controller-runtime, which this
// package does not import.
//
// The kinds are Endpoints, StatefulSet and FlowSchema or, with [admission.AllKinds], all
// that package admission takes. The server is the one that [admission.For] names.
//
// For these kinds, a create, update, patch or apply, of the object, its status or
// its scale, goes through package patch, and:
//
//   - a refused write or a dry run leaves the store as it was, and raises no event;
//   - so does a write that changes nothing;
//   - a new object gets a uid, a creationTimestamp and, from generateName, a free name;
//   - a write with a stale resourceVersion or uid is a conflict, and so is an apply to a
//     field that another manager owns;
//   - a delete heeds its preconditions, and waits for the object's finalizers;
//   - warnings go to [OnWarning] or [FailOnWarnings].
//
// Other kinds, lists and watches are left to the fake. So are the objects that it
// starts with: they are neither checked nor defaulted until they are written.
package fakeclient

import (
	"reflect"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes/scheme"
	clienttesting "k8s.io/client-go/testing"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/fakeclient/internal/server"
	"github.com/kuberules/kuberules/internal/request"
)

// Install puts a reactor in front of those that client has, and returns client: a
// clientset from NewClientset or NewSimpleClientset, or the dynamic fake. Call it
// before the client is in use. Reactors that are prepended later still come first,
// and the client records each action as it was sent.
//
// The options apply to every write, except that the namespace is the request's.
//
// The dynamic fake of client-go v0.34 drops a request's options before any reactor sees
// them. There a dry run is a real write, and every apply is forced and has the same manager.
func Install[Client clienttesting.FakeClient](client Client, opts ...admission.Option) Client {
	if request.IsNil(client) {
		return client
	}
	r := reactor{server: server.New(opts), store: storeOf(client)}
	client.PrependReactor("*", "*", r.react)
	return client
}

// storeOf writes past the tracker of NewClientset, to the plain one that it embeds. That
// tracker would book every change as an update, an apply's and a subresource's included.
func storeOf(client clienttesting.FakeClient) server.TrackerStore {
	s := server.TrackerStore{Tracker: client.Tracker()}
	if _, isDynamic := client.(dynamic.Interface); !isDynamic {
		s.Scheme = scheme.Scheme
	}
	if reflect.TypeOf(s.Tracker) == reflect.TypeOf(clienttesting.NewFieldManagedObjectTracker(nil, nil, nil)) {
		if plain := reflect.ValueOf(s.Tracker).Elem().FieldByName("ObjectTracker"); plain.IsValid() {
			s.Tracker, s.TracksOwners = plain.Interface().(clienttesting.ObjectTracker), true
		}
	}
	return s
}

type reactor struct {
	server *server.Server
	store  server.TrackerStore
}

func (r reactor) react(action clienttesting.Action) (handled bool, obj runtime.Object, err error) {
	req := server.Request{Kind: server.KindOf(action.GetResource()), Namespace: action.GetNamespace(), Subresource: action.GetSubresource()}
	if !r.server.Serves(req) {
		return false, nil, nil
	}
	verb, err := r.route(action, &req)
	if verb == nil || err != nil {
		return verb != nil, nil, err
	}
	store := r.store
	store.Kind = req.Kind
	store.StartsOwners = req.PatchType == types.ApplyPatchType || server.HasOwners(req.Object)
	answer, err := verb(store, req)
	if err == nil {
		obj, err = store.Native(answer)
	}
	return true, obj, err
}

// route completes req from action. The verb is nil for what the fake can answer.
func (r reactor) route(action clienttesting.Action, req *server.Request) (server.Verb, error) {
	switch action := action.(type) {
	case clienttesting.CreateActionImpl:
		if req.Subresource == "" {
			req.Options = server.OptionsOf(action.CreateOptions)
			return r.server.Create, setBody(req, action.Object)
		}
	case clienttesting.UpdateActionImpl:
		req.Options = server.OptionsOf(action.UpdateOptions)
		return r.server.Update, setBody(req, action.Object)
	case clienttesting.PatchActionImpl:
		req.Name, req.PatchType, req.Patch, req.Options = action.Name, action.PatchType, action.Patch, action.PatchOptions
		if isDynamic := r.store.Scheme == nil; isDynamic && req.PatchType == types.ApplyPatchType && req.Options.FieldManager == "" {
			req.Options.FieldManager, req.Options.Force = "dynamic", ptr.To(true)
		}
		return r.server.Patch, nil
	case clienttesting.DeleteActionImpl:
		req.Name, req.Options.DryRun, req.Preconditions = action.Name, action.DeleteOptions.DryRun, action.DeleteOptions.Preconditions
		return r.server.Delete, nil
	case clienttesting.GetActionImpl:
		if req.Subresource == server.Scale {
			req.Name = action.Name
			return r.server.GetScale, nil
		}
	}
	return nil, nil
}

func setBody(req *server.Request, body runtime.Object) (err error) {
	if req.Object, err = server.Transmitted(body, req.BodyKind()); err == nil {
		req.Name = req.Object.GetName()
	}
	return err
}
