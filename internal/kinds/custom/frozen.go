package custom

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
)

// findFrozen notes the changes that transition rules refuse: only a new object can differ there.
func (k *check) findFrozen(errs field.ErrorList) {
	s := &search{check: k, budget: celconfig.RuntimeCELCostBudget, tries: 100}
	asNew := s.run(k.obj, nil)
	for _, err := range errs {
		if !asNew.Has(nameOf(err)) {
			s.transitions = append(s.transitions, err)
		}
	}
	if len(s.transitions) == 0 {
		return
	}
	found := s.below(nil, k.obj, k.old)
	if found == nil { // It takes several changes together.
		for _, err := range s.transitions {
			found = append(found, k.objectPath(err))
		}
	}
	k.Frozen = append(k.Frozen, slices.Compact(found)...)
}

// search tries the changes of an update one by one. A rule on spec may compare a single field,
// and its error does not say which. All tries together get the budget of one request.
type search struct {
	*check
	transitions field.ErrorList
	budget      int64
	tries       int
}

type errorName struct{ field, detail string }

func nameOf(err *field.Error) errorName { return errorName{err.Field, err.Detail} }

func (s *search) run(obj, old map[string]any) sets.Set[errorName] {
	var errs field.ErrorList
	errs, s.budget = s.schema.rules().Validate(context.Background(), nil, nil, obj, old, s.budget)
	s.tries--
	names := sets.New[errorName]()
	for _, err := range errs {
		names.Insert(nameOf(err))
	}
	return names
}

// below returns the deepest fields of the object at path whose change alone breaks a transition rule.
func (s *search) below(path []string, obj, old map[string]any) (found []string) {
	for _, key := range sets.List(sets.KeySet(obj).Union(sets.KeySet(old))) {
		if s.tries <= 0 || s.budget <= 0 || reflect.DeepEqual(obj[key], old[key]) {
			continue
		}
		here := append(slices.Clone(path), key)
		broken := s.run(withValue(s.old, here, obj[key]), s.old)
		if !slices.ContainsFunc(s.transitions, func(err *field.Error) bool { return broken.Has(nameOf(err)) }) {
			continue
		}
		inObj, _ := obj[key].(map[string]any)
		inOld, _ := old[key].(map[string]any)
		var deeper []string
		if inObj != nil && inOld != nil {
			deeper = s.below(here, inObj, inOld)
		}
		if deeper == nil {
			deeper = []string{strings.Join(here, ".")}
		}
		found = append(found, deeper...)
	}
	return found
}

// withValue returns obj with another value at path, or with none. It copies only the maps on the way.
func withValue(obj map[string]any, path []string, value any) map[string]any {
	changed := maps.Clone(obj)
	switch key := path[0]; {
	case len(path) > 1:
		changed[key] = withValue(obj[key].(map[string]any), path[1:], value)
	case value == nil:
		delete(changed, key)
	default:
		changed[key] = value
	}
	return changed
}
