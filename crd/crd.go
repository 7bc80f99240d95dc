// Package crd teaches the other packages the kinds that CustomResourceDefinitions add.
//
//	definitions, err := crd.Load("config/crd/bases")
//	result, err := admission.Create(widget, definitions.Option())
//
// A custom resource then gets the server's whole answer: pruning, defaults, the schema, CEL
// rules with transitions and ratcheting, and the status and scale subresources. It may be
// unstructured, or of your own Go type. No webhook is called, for admission or for conversion.
//
// Schemas and CEL are evaluated by k8s.io/apiextensions-apiserver, which only the programs
// that import this package, bundle or fakecluster link.
package crd

import (
	"errors"
	"fmt"
	"reflect"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/kinds/custom"
	"github.com/kuberules/kuberules/internal/kinds/policies"
	"github.com/kuberules/kuberules/internal/options"
	"github.com/kuberules/kuberules/internal/request"
)

// Set is some definitions. It never changes, and is safe for concurrent use. Each is
// compiled for its objects when first needed, so keep a Set for as long as you can.
// Nil and the zero value hold none.
type Set struct {
	kinds []*kinds.Kind
	// registry has them beside the built-in kinds.
	registry *kinds.Registry
}

// New returns a set of copies of the definitions, which need no defaults. It is an error if
// the newest known release would refuse one, or if two that differ claim one name or one kind.
// The error of a refusal is an Invalid of package k8s.io/apimachinery/pkg/api/errors, with its causes.
func New(definitions ...*apiextensionsv1.CustomResourceDefinition) (*Set, error) {
	return newSet(definitions, func(_ int, err error) error { return err })
}

// Option makes packages admission and patch, [admission.Handler] and the fakes take the kinds of s.
// They then also judge CustomResourceDefinition itself, APIService, and the CEL of admission policies
// and match conditions. Several sets may be given together.
//
// A Go type of your own is recognized by its apiVersion and kind. If it leaves them empty, as
// typed clients do, its name must be the kind and, if there are several versions, its
// package must be named for one, as in api/v1.
func (s *Set) Option() admission.Option {
	if s == nil || s.registry == nil {
		s = setOf(nil)
	}
	return func(set *options.Set) {
		if set.Kinds == nil {
			set.Kinds = s.registry
		} else {
			set.Kinds = set.Kinds.With(s.kinds...)
		}
	}
}

func setOf(definitions []*custom.Definition) *Set {
	s := &Set{kinds: append([]*kinds.Kind{custom.DefinitionKind()}, policies.Kinds()...)}
	for _, d := range definitions {
		s.kinds = append(s.kinds, d.Kinds()...)
	}
	s.registry = kinds.BuiltIn().With(s.kinds...)
	return s
}

// newSet passes the error of a definition through place, which adds where it comes from.
func newSet(definitions []*custom.CRD, place func(i int, err error) error) (*Set, error) {
	opts := options.Set{Kinds: setOf(nil).registry}
	stored, errs := make([]*custom.CRD, len(definitions)), make([]error, len(definitions))
	var checks sync.WaitGroup
	for i, definition := range definitions {
		checks.Add(1)
		go func() {
			defer checks.Done()
			stored[i], errs[i] = create(definition, opts)
		}()
	}
	checks.Wait()

	var defined []*custom.Definition
	claimed := map[string]*custom.CRD{}
	for i, definition := range stored {
		if errs[i] != nil {
			return nil, place(i, errs[i])
		}
		d := custom.Define(definition)
		switch namesake, rival := claimed[definition.Name], claimed[d.GroupKind().Group+"/"+d.GroupKind().Kind]; {
		case namesake != nil && !reflect.DeepEqual(namesake.Spec, definition.Spec):
			return nil, place(i, fmt.Errorf("%s is defined twice, in different ways: give one of the two", definition.Name))
		case namesake != nil:
		case rival != nil:
			return nil, place(i, fmt.Errorf("%s and %s both define the kind %s: rename one", rival.Name, definition.Name, d.GroupKind().Kind))
		default:
			claimed[definition.Name], claimed[d.GroupKind().Group+"/"+d.GroupKind().Kind] = definition, definition
			defined = append(defined, d)
		}
	}
	return setOf(defined), nil
}

// create returns what the server would store.
func create(definition *custom.CRD, opts options.Set) (*custom.CRD, error) {
	if definition == nil {
		return nil, errors.New("a definition is nil")
	}
	r, err := request.New(request.Create, definition, nil, opts)
	if err != nil {
		return nil, err
	}
	_, err = r.Admit()
	return r.Object.Typed.(*custom.CRD), err
}
