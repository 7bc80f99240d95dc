package install

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuberules/kuberules/internal/value/spelling"
)

// nameIndex finds objects by name, and what a name that is absent may have meant.
type nameIndex struct {
	byID map[ID][]*Object
	// anywhere has the first object of the install under its ID without the namespace.
	anywhere map[ID]*Object
	scopes   map[ID]*kindInNamespace // under an ID without a name
	used     sets.Set[use]
	// parts has the parts of all the objects of an ID, and nil if those of one are unknown. It is filled on first use.
	parts map[ID]sets.Set[string]
}

// A kindInNamespace holds the objects of one kind in one namespace.
type kindInNamespace struct {
	own   map[string][]*Object // of the install, by chart
	names []string             // that may be suggested

	// These are filled on first use: a sound install needs neither.
	speller      *speller
	unreferenced map[needInChart][]*Object
}

type needInChart struct {
	need  need
	chart string
}

// use says that some object is named for a need.
type use struct {
	need need
	ID
}

func newNameIndex(objects, builtin []*Object) *nameIndex {
	x := &nameIndex{
		byID:     make(map[ID][]*Object, len(objects)),
		anywhere: make(map[ID]*Object, len(objects)),
		scopes:   map[ID]*kindInNamespace{},
		used:     sets.New[use](),
		parts:    map[ID]sets.Set[string]{},
	}
	for _, o := range builtin {
		x.add(o)
	}
	for _, o := range objects {
		if o.Name != "" {
			if scope := x.add(o); !isBuiltinRole(o.ID) {
				scope.own[o.Chart] = append(scope.own[o.Chart], o)
			}
		}
		if id := (ID{GroupKind: o.GroupKind, Name: o.Name}); x.anywhere[id] == nil && !isBuiltinRole(o.ID) {
			x.anywhere[id] = o
		}
		for _, id := range o.makes {
			x.add(&Object{ID: id})
		}
		for i := range o.references {
			r := &o.references[i]
			x.used.Insert(use{r.need, r.to})
		}
	}
	return x
}

func (x *nameIndex) add(o *Object) *kindInNamespace {
	x.byID[o.ID] = append(x.byID[o.ID], o)
	scope := x.scopeOf(o.GroupKind, o.Namespace)
	if !isBuiltinRole(o.ID) {
		scope.names = append(scope.names, o.Name)
	}
	return scope
}

func (x *nameIndex) scopeOf(kind schema.GroupKind, namespace string) *kindInNamespace {
	id := ID{GroupKind: kind, Namespace: namespace}
	if x.scopes[id] == nil {
		x.scopes[id] = &kindInNamespace{own: map[string][]*Object{}, unreferenced: map[needInChart][]*Object{}}
	}
	return x.scopes[id]
}

// hasPart reports whether one of some namesakes may have a key or a port.
func (x *nameIndex) hasPart(namesakes []*Object, name string) bool {
	if first := namesakes[0]; first.parts == nil || has(*first.parts, name) {
		return true
	}
	all, known := x.parts[namesakes[0].ID]
	if !known {
		if !slices.ContainsFunc(namesakes, func(o *Object) bool { return o.parts == nil }) {
			all = sets.New[string]()
			for _, o := range namesakes {
				all.Insert(*o.parts...)
			}
		}
		x.parts[namesakes[0].ID] = all
	}
	return all == nil || all.Has(name)
}

// nearMiss returns a name of the same kind and namespace that is much like id's.
func (x *nameIndex) nearMiss(id ID) (string, bool) {
	scope := x.scopeOf(id.GroupKind, id.Namespace)
	if scope.speller == nil {
		scope.speller = newSpeller(scope.names)
	}
	return scope.speller.nearest(id.Name)
}

// unreferenced returns the name of an object of a chart that nothing names, and that was
// probably meant by r. To be unused is not enough: many a Secret is read through the API.
func (x *nameIndex) unreferenced(r *reference, chart string) (string, bool) {
	const few = 32
	scope, key, rule := x.scopeOf(r.to.GroupKind, r.to.Namespace), needInChart{r.need, chart}, &needs()[r.need]
	candidates, known := scope.unreferenced[key]
	if !known {
		for _, o := range scope.own[chart] {
			if len(candidates) < few && slices.Contains(rule.standIns, o.purpose) && !x.used.Has(use{r.need, o.ID}) {
				candidates = append(candidates, o)
			}
		}
		scope.unreferenced[key] = candidates
	}
	for _, o := range candidates {
		hasKey := rule.partRule == KeyMissing && o.parts != nil && has(*o.parts, r.part.name)
		if hasKey || rule.anyStandIn || differInPrefix(o.Name, r.to.Name) {
			return o.Name, true
		}
	}
	return "", false
}

// differInPrefix reports whether two names are the same after their first words, as with
// two release names. An ending that only says what sort of object it is does not count.
func differInPrefix(a, b string) bool {
	const generic = " account cert certs cm config configmap credentials data pvc role sa secret secrets service svc tls token "
	return slices.ContainsFunc(tails(a), func(tail string) bool {
		return slices.Contains(tails(b), tail) && !strings.Contains(generic, " "+tail+" ")
	})
}

// A speller finds near misses among any number of names, in logarithmic time.
type speller struct {
	// A typo leaves either the start or the end of a name alone, so a near miss is
	// close by in one of these two orders.
	forwards, backwards []string
	// unprefixed has each name under what follows each of its dashes.
	unprefixed map[string]string
}

func newSpeller(names []string) *speller {
	s := &speller{forwards: slices.Sorted(maps.Keys(sets.New(names...))), unprefixed: map[string]string{}}
	s.backwards = slices.SortedFunc(slices.Values(s.forwards), compareBackwards)
	for _, name := range slices.Backward(s.forwards) {
		for _, tail := range tails(name) {
			s.unprefixed[tail] = name
		}
	}
	return s
}

// nearest returns a name that differs by one or two typos, or by a prefix such as a release's name.
func (s *speller) nearest(name string) (string, bool) {
	candidates := slices.Concat(around(s.forwards, name, strings.Compare), around(s.backwards, name, compareBackwards))
	if near, ok := spelling.Nearest(name, candidates); ok {
		return near, true
	}
	for _, tail := range tails(name) {
		if _, ok := slices.BinarySearch(s.forwards, tail); ok {
			return tail, true
		}
	}
	near, ok := s.unprefixed[name]
	return near, ok
}

func around(sorted []string, name string, compare func(a, b string) int) []string {
	const reach = 16
	i, _ := slices.BinarySearchFunc(sorted, name, compare)
	return sorted[max(i-reach, 0):min(i+reach, len(sorted))]
}

func compareBackwards(a, b string) int {
	for i, j := len(a)-1, len(b)-1; i >= 0 && j >= 0; i, j = i-1, j-1 {
		if a[i] != b[j] {
			return int(a[i]) - int(b[j])
		}
	}
	return len(a) - len(b)
}

// tails returns "b-c" and "c" for "a-b-c". It drops no more than a few words.
func tails(name string) []string {
	const maxPrefixWords = 3
	var found []string
	for len(found) < maxPrefixWords {
		_, tail, ok := strings.Cut(name, "-")
		if !ok {
			break
		}
		name, found = tail, append(found, tail)
	}
	return found
}
