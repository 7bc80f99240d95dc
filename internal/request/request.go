// Package request takes an object through the stages of a write, as the API server does:
// default, mutating plugins, prepare, validate, finish, validating plugins. [Request.Admit]
// runs them all. Decoding and patching come before them, and a store's commit after.
// What differs between kinds comes from their entries in the registry.
package request

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/options"
	"github.com/kuberules/kuberules/internal/report"
)

// Operation is what a request asks for.
type Operation int

// The operations.
const (
	Create Operation = iota
	Update
	UpdateStatus
	// Delete has only an Old object, and runs only the plugins.
	Delete
)

// Request is one write. Its methods change its objects on the way to what is stored.
type Request struct {
	Op Operation
	// Object and Old are of one kind. Old is the zero value for a create.
	Object, Old kinds.Object
	// Subresource is for the plugins. With "scale", Object is still the whole object.
	Subresource string
	// Body is what a create of a subresource sends, such as an Eviction. Object is then the one that it is about.
	Body    *unstructured.Unstructured
	Options options.Set
	Env     Environment
	// Defaulted is set once both objects have their defaults.
	Defaulted bool

	c              report.Collector
	newGeneration  bool
	pluginWarnings []string
}

// New returns a request for copies of a caller's objects. An error is a BadRequest.
func New(op Operation, obj, old runtime.Object, opts options.Set) (*Request, error) {
	own, err := Copy(obj, &opts)
	if err != nil {
		return nil, err
	}
	var ownOld kinds.Object
	if op != Create {
		if ownOld, err = Copy(old, &opts); err != nil {
			return nil, BadRequest("old object: %v", err)
		}
	}
	return Of(op, own, ownOld, opts)
}

// Of is [New] for objects that the request may keep and change.
func Of(op Operation, obj, old kinds.Object, opts options.Set) (*Request, error) {
	switch kind := obj.Kind; {
	case opts.Err != nil:
		return nil, BadRequest("%v", opts.Err)
	case op != Create && old.Kind.Kind != kind.Kind:
		return nil, BadRequest("the object is of kind %s and the old one of kind %s", kind.Kind, old.Kind.Kind)
	case op != Create && old.Kind != kind:
		return nil, BadRequest("the object is of %s and the old one of %s: read it in the same version", kind.GroupVersion(), old.Kind.GroupVersion())
	case op == UpdateStatus && kind.Rules.Status == nil:
		return nil, BadRequest("the kind %s has no status: use Update", kind.Kind)
	}
	if err := obj.Kind.Rules.Readable(obj.Typed); err != nil {
		return nil, BadRequest("%v", err)
	}
	r := &Request{Op: op, Object: obj, Old: old, Options: opts}
	if op == UpdateStatus {
		r.Subresource = kinds.Status
	}
	return r, r.placeInNamespace()
}

func (r *Request) placeInNamespace() error {
	objects := []metav1.Object{r.Object.Typed, r.Old.Typed}
	if r.Op == Create {
		objects = objects[:1]
	}
	namespace := cmp.Or(r.Options.Namespace, objects[0].GetNamespace(), objects[len(objects)-1].GetNamespace(), metav1.NamespaceDefault)
	namespaced := r.Object.Kind.Namespaced()
	for _, obj := range objects {
		switch own := obj.GetNamespace(); {
		case !namespaced:
			obj.SetNamespace("")
		case own != "" && own != namespace:
			return BadRequest("the request is for the namespace %q, and an object is in %q", namespace, own)
		default:
			obj.SetNamespace(namespace)
		}
	}
	return nil
}

// Answer is what the server says. If there is no error, the request's Object is what it stores.
type Answer struct {
	Errors   field.ErrorList
	Warnings []report.Warning
	// PluginWarnings are the texts given to [Request.Warn].
	PluginWarnings []string
}

// Admit runs all stages. The error is a BadRequest, Invalid with the answer's errors, or a plugin's.
func (r *Request) Admit() (answer Answer, err error) {
	defer func() { answer.PluginWarnings = r.pluginWarnings }()
	if r.Op == Update || r.Op == UpdateStatus {
		if name, old := r.Object.Typed.GetName(), r.Old.Typed.GetName(); name != old {
			return answer, BadRequest("the object is called %q and the old one %q: an update keeps the name", name, old)
		}
	}
	unknown := r.unknownFields()
	if err := r.runMutatingPlugins(); err != nil {
		return Answer{Warnings: unknown}, err
	}
	if r.Op != Delete && r.Body == nil {
		r.Prepare()
		answer = r.judge()
		answer.Warnings = append(answer.Warnings, unknown...)
		if len(answer.Errors) > 0 {
			return answer, Invalid(r.Object, answer.Errors)
		}
		r.Finish()
	}
	return answer, r.runValidatingPlugins()
}

// judge returns the errors, and the warnings that the server sends with them.
func (r *Request) judge() Answer {
	answer := Answer{Errors: r.Validate()}
	early := len(r.c.Warnings) // given on the way to validation, and so with a refusal too
	_, answer.Warnings = r.Warnings()
	if len(answer.Errors) > 0 {
		answer.Warnings = append(answer.Warnings[:early], slices.DeleteFunc(answer.Warnings[early:], func(w report.Warning) bool {
			return w.Rule.FromServer() && w.Rule != report.RepeatedOwner // which is given before validation too
		})...)
	}
	return answer
}

func (r *Request) unknownFields() []report.Warning {
	c := r.Options.Collector()
	for _, path := range r.Object.Unknown {
		c.Warn(report.UnknownField, report.Root(path), "there is no such field, and the server drops it: correct its spelling, or remove it")
	}
	return c.Warnings
}

// Collector returns the request's findings so far, and its cluster.
func (r *Request) Collector() *report.Collector { return &r.c }
