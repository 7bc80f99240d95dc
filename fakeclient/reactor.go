package fakeclient

import (
	"errors"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	clienttesting "k8s.io/client-go/testing"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/yaml"

	"github.com/kuberules/kuberules/fakeclient/internal/bridge"
	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/server"
)

// reactor turns the actions of one fake into requests.
type reactor struct {
	// ResponseWrapper lets the reactor answer the proxy action by which [reactorOf] finds it.
	rest.ResponseWrapper
	*bridge.Link
	tracker *tracker
	// only are the resources that it answers for, or nil for all.
	only []bridge.Resource
}

// attachResource is no resource of a server.
const attachResource = "kuberules"

func install(cluster *bridge.Cluster, client clienttesting.FakeClient, only []bridge.Resource) *reactor {
	r := &reactor{tracker: newTracker(cluster, client), only: only}
	r.Link = cluster.Link(r.tracker)
	client.PrependReactor("*", "*", r.react)
	client.PrependWatchReactor("*", r.watch)
	client.PrependProxyReactor(attachResource, func(clienttesting.Action) (bool, rest.ResponseWrapper, error) { return true, r, nil })
	return r
}

// reactorOf finds what [Install] has given a client. If that has recorded no action yet, it still has none.
func reactorOf(client clienttesting.FakeClient) (*reactor, error) {
	if request.IsNil(client) {
		return nil, bridge.Nil("client")
	}
	if len(client.Actions()) == 0 {
		defer client.ClearActions()
	}
	r, ok := client.InvokesProxy(clienttesting.NewProxyGetAction(schema.GroupVersionResource{Resource: attachResource}, "", "", "", "", "", nil)).(*reactor)
	if !ok {
		return nil, errors.New("the fake client has no server behind it: pass it to fakeclient.Install first")
	}
	return r, nil
}

func (r *reactor) react(action clienttesting.Action) (handled bool, _ runtime.Object, _ error) {
	req, handled, err := r.request(action)
	if !handled || err != nil {
		return handled, nil, err
	}
	resource, ok := r.resourceOf(action, req)
	if !ok {
		return false, nil, nil
	}
	response, err := r.Do(resource, req)
	if err != nil {
		return true, nil, err
	}
	if action.GetVerb() == "delete-collection" {
		return true, nil, r.DeleteAll(resource, response.Items, req.DeleteOptions)
	}
	body, err := r.body(resource, req, response)
	return true, body, err
}

// request does not handle what only the fake knows, such as a pod's log.
func (r *reactor) request(action clienttesting.Action) (req server.Request, handled bool, err error) {
	req = server.Request{Namespace: action.GetNamespace(), Subresource: action.GetSubresource()}
	switch action := action.(type) {
	case clienttesting.GetActionImpl:
		req.Verb, req.Name = server.Get, action.Name
	case clienttesting.ListActionImpl:
		req.Verb, req.ListOptions = server.List, listOptions(action.ListRestrictions, action.ListOptions)
	case clienttesting.CreateActionImpl:
		req.Verb, req.Options = server.Create, bridge.OptionsOf(action.CreateOptions)
		return req, true, r.setBody(&req, action.Object, action.Name)
	case clienttesting.UpdateActionImpl:
		req.Verb, req.Options = server.Update, bridge.OptionsOf(action.UpdateOptions)
		return req, true, r.setBody(&req, action.Object, "")
	case clienttesting.PatchActionImpl:
		req.Verb, req.Name, req.PatchType, req.Body, req.Options = server.Patch, action.Name, action.PatchType, action.Patch, action.PatchOptions
		if r.tracker.dynamic && req.PatchType == types.ApplyPatchType && req.Options.FieldManager == "" {
			req.Options.FieldManager, req.Options.Force = "dynamic", ptr.To(true)
		}
	case clienttesting.DeleteActionImpl:
		req.Verb, req.Name, req.DeleteOptions = server.Delete, action.Name, action.DeleteOptions
	case clienttesting.DeleteCollectionActionImpl:
		req.Verb, req.ListOptions, req.DeleteOptions = server.List, listOptions(action.ListRestrictions, action.ListOptions), action.DeleteOptions
	default:
		return req, false, nil
	}
	return req, req.Name != "" || req.Verb == server.List, nil
}

// listOptions leaves out the resourceVersion, which is the tracker's own.
func listOptions(restrictions clienttesting.ListRestrictions, o metav1.ListOptions) metav1.ListOptions {
	return metav1.ListOptions{LabelSelector: bridge.Text(restrictions.Labels), FieldSelector: bridge.Text(restrictions.Fields), Limit: o.Limit, Continue: o.Continue}
}

func (r *reactor) setBody(req *server.Request, body runtime.Object, name string) error {
	obj, err := r.Transmitted(body)
	if err != nil {
		return err
	}
	if req.Object, req.Name = obj, name; name == "" && (req.Verb == server.Update || req.Subresource != "") {
		req.Name = obj.GetName()
	}
	if req.Name == "" && req.Verb == server.Update {
		return request.BadRequest("an update needs the name of its object")
	}
	return nil
}

// resourceOf finds the kind of an action's resource. If nothing names it, the fake has no such object.
func (r *reactor) resourceOf(action clienttesting.Action, req server.Request) (_ bridge.Resource, ok bool) {
	resource := bridge.Resource{GroupVersionResource: action.GetResource()}
	if r.only != nil {
		i := slices.IndexFunc(r.only, func(other bridge.Resource) bool { return other.GroupVersionResource == resource.GroupVersionResource })
		if i < 0 {
			return resource, false
		}
		return r.only[i], true
	}
	if kind := r.Server.Kinds().ByResource(resource.GroupVersionResource); kind != nil {
		resource.Kind = kind.Kind
	} else if list, ok := action.(clienttesting.ListActionImpl); ok {
		resource.Kind = list.Kind.Kind
	} else if req.Object != nil && req.Subresource == "" {
		resource.Kind = kindOf(req.Object)
	} else if held, _ := r.tracker.Get(resource, req.Namespace, req.Name); held != nil {
		resource.Kind = kindOf(held)
	} else if req.PatchType == types.ApplyPatchType {
		var stated metav1.TypeMeta
		_ = yaml.Unmarshal(req.Body, &stated) // a patch without a kind is left to the fake
		resource.Kind = stated.Kind
	}
	return resource, resource.Kind != ""
}

// kindOf takes the name of a Go type for its kind, as a scheme does.
func kindOf(obj runtime.Object) string {
	if _, isUnstructured := obj.(runtime.Unstructured); isUnstructured {
		return obj.GetObjectKind().GroupVersionKind().Kind
	}
	return reflect.TypeOf(obj).Elem().Name()
}

// body returns what a generated client expects of a reactor.
func (r *reactor) body(resource bridge.Resource, req server.Request, response server.Response) (runtime.Object, error) {
	switch {
	case req.Verb == server.List:
		return r.list(resource, response)
	case req.Verb == server.Delete:
		return nil, nil
	case response.Status != nil:
		return req.Object, nil
	case response.Object.Kind == nil:
		var types *runtime.Scheme
		if !r.tracker.dynamic {
			types = scheme.Scheme
		}
		body := bridge.Empty(types, response.Object.Typed.GetObjectKind().GroupVersionKind())
		return body, r.Into(response.Object, body)
	}
	return r.tracker.Native(resource, response.Object)
}

// list fills the tracker's own kind of list, whose resourceVersion its watches go by.
func (r *reactor) list(resource bridge.Resource, response server.Response) (runtime.Object, error) {
	list, err := r.tracker.emptyList(resource)
	if err != nil {
		return nil, err
	}
	items := make([]runtime.Object, len(response.Items))
	for i, obj := range response.Items {
		if items[i], err = r.tracker.Native(resource, obj); err != nil {
			return nil, err
		}
	}
	if accessor, err := meta.ListAccessor(list); err == nil && response.ListMeta.Continue != "" {
		accessor.SetContinue(response.ListMeta.Continue)
	}
	if len(items) == 0 {
		return list, nil
	}
	return list, meta.SetList(list, items)
}

// watch narrows the tracker's watch if it has selectors, and otherwise leaves it to the fake.
func (r *reactor) watch(action clienttesting.Action) (handled bool, _ watch.Interface, _ error) {
	watching, ok := action.(clienttesting.WatchActionImpl)
	if !ok {
		return false, nil, nil
	}
	restrictions := watching.WatchRestrictions
	req := server.Request{Namespace: action.GetNamespace(), ListOptions: listOptions(clienttesting.ListRestrictions{Labels: restrictions.Labels, Fields: restrictions.Fields}, metav1.ListOptions{})}
	resource, ok := r.resourceOf(action, req)
	if !ok || req.ListOptions.LabelSelector+req.ListOptions.FieldSelector == "" {
		return false, nil, nil
	}
	w, err := r.Select(resource, req, func() (watch.Interface, error) {
		return r.tracker.Objects.Watch(action.GetResource(), action.GetNamespace(), watching.ListOptions)
	})
	return true, w, err
}
