// Package request takes an object through what the API server does with a create or
// an update. What differs between kinds it takes from their entry in the table.
package request

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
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
)

// Request is one write. Its methods change its objects on the way to what is stored.
type Request struct {
	Op Operation
	// Object and Old are of one kind. Old is the zero value for a create.
	Object, Old kinds.Object
	Options     options.Set

	c        report.Collector
	begun    bool
	prepared bool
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
	return r, r.placeInNamespace()
}

func (r *Request) placeInNamespace() error {
	objects := []metav1.Object{r.Object.Typed, r.Old.Typed}
	if r.Op == Create {
		objects = objects[:1]
	}
	namespace := cmp.Or(r.Options.Namespace, objects[0].GetNamespace(), objects[len(objects)-1].GetNamespace(), metav1.NamespaceDefault)
	for _, obj := range objects {
		switch own := obj.GetNamespace(); {
		case !r.Object.Kind.Namespaced():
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
}

// Admit runs the whole request. The error is a BadRequest, or Invalid with the answer's errors.
func (r *Request) Admit() (Answer, error) {
	if name := r.Object.Typed.GetName(); r.Op != Create && name != r.Old.Typed.GetName() {
		return Answer{}, BadRequest("the object is called %q and the old one %q: an update keeps the name", name, r.Old.Typed.GetName())
	}
	answer := Answer{Errors: r.Validate()}
	early := len(r.c.Warnings) // given on the way to validation, and so with a refusal too
	_, answer.Warnings = r.Warnings()
	if len(answer.Errors) > 0 {
		answer.Warnings = append(answer.Warnings[:early], slices.DeleteFunc(answer.Warnings[early:], func(w report.Warning) bool {
			return w.Rule.FromServer() && w.Rule != report.RepeatedOwner // which is given before validation too
		})...)
	}
	answer.Warnings = append(answer.Warnings, r.unknownFields()...)
	if len(answer.Errors) > 0 {
		return answer, Invalid(r.Object, answer.Errors)
	}
	r.Store()
	return answer, nil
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
