package controllers

import (
	"cmp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuberules/kuberules/internal/kinds"
)

// ref names one object.
type ref struct {
	kind            schema.GroupKind
	namespace, name string
}

func refOf(obj kinds.Object) ref {
	return ref{obj.Kind.GroupKind(), obj.Typed.GetNamespace(), obj.Typed.GetName()}
}

func (r ref) compare(other ref) int {
	return cmp.Or(strings.Compare(r.namespace, other.namespace), strings.Compare(r.kind.Kind, other.kind.Kind),
		strings.Compare(r.kind.Group, other.kind.Group), strings.Compare(r.name, other.name))
}

func (r ref) String() string {
	return r.kind.Kind + " " + strings.TrimPrefix(r.namespace+"/"+r.name, "/")
}

// cache indexes the server's objects, which it shares. With it the work for one object
// does not grow with the number of others.
type cache struct {
	entries map[ref]*entry
	// index holds each list oldest first. That also orders the objects of one second.
	index map[term][]*entry
	added uint64
}

type entry struct {
	kinds.Object
	age   uint64
	terms []term
}

// find returns an object, or the zero value.
func (c *cache) find(r ref) kinds.Object {
	if e := c.entries[r]; e != nil {
		return e.Object
	}
	return kinds.Object{}
}

func kindOf(reference metav1.OwnerReference) schema.GroupKind {
	return schema.FromAPIVersionAndKind(reference.APIVersion, reference.Kind).GroupKind()
}

// owner returns what a reference in a namespace leads to, or the zero value.
func (c *cache) owner(reference metav1.OwnerReference, namespace string) kinds.Object {
	for _, namespace := range []string{namespace, ""} {
		if obj := c.find(ref{kindOf(reference), namespace, reference.Name}); obj.Typed != nil && obj.Typed.GetUID() == reference.UID {
			return obj
		}
	}
	return kinds.Object{}
}

func (c *cache) put(obj kinds.Object) {
	e := c.entries[refOf(obj)]
	if e == nil {
		c.added++
		e = &entry{age: c.added}
		c.entries[refOf(obj)] = e
	}
	e.Object = obj
	c.reindex(e, c.termsOf(obj))
}

func (c *cache) remove(r ref) {
	if e := c.entries[r]; e != nil {
		c.reindex(e, nil)
		delete(c.entries, r)
	}
}

func (c *cache) reindex(e *entry, terms []term) {
	if slices.Equal(terms, e.terms) {
		return
	}
	next := sets.New(terms...)
	for _, t := range slices.Concat(e.terms, terms) {
		list := c.index[t]
		i, listed := slices.BinarySearchFunc(list, e, byAge)
		switch wanted := next.Has(t); {
		case wanted == listed:
		case wanted:
			c.index[t] = slices.Insert(list, i, e)
		case len(list) == 1:
			delete(c.index, t)
		default:
			c.index[t] = slices.Delete(list, i, i+1)
		}
	}
	e.terms = terms
}

func byAge(a, b *entry) int { return cmp.Compare(a.age, b.age) }

// union returns the entries that are in any of the lists.
func union(lists ...[]*entry) []*entry {
	all := slices.Concat(lists...)
	slices.SortFunc(all, byAge)
	return slices.Compact(all)
}

// selected returns the objects that a selector matches. It looks among those with its rarest label.
func (c *cache) selected(kind schema.GroupKind, namespace string, selector *metav1.LabelSelector) (found []*entry) {
	if selector == nil {
		return nil
	}
	candidates := c.index[inNamespace(kind, namespace)]
	for key, value := range selector.MatchLabels {
		if list := c.index[labelled(kind, namespace, key, value)]; len(list) < len(candidates) {
			candidates = list
		}
	}
	matcher := matcherOf(selector)
	for _, e := range candidates {
		if matcher.Matches(labels.Set(e.Typed.GetLabels())) {
			found = append(found, e)
		}
	}
	return found
}

// selecting returns the objects of a kind whose selector matches obj.
func (c *cache) selecting(kind schema.GroupKind, obj metav1.Object) []*entry {
	lists := [][]*entry{c.index[selects(kind, obj.GetNamespace(), "", "")]}
	for key, value := range obj.GetLabels() {
		lists = append(lists, c.index[selects(kind, obj.GetNamespace(), key, value)])
	}
	return slices.DeleteFunc(union(lists...), func(e *entry) bool { return !matcherOf(selectorOf(e.Typed)).Matches(labels.Set(obj.GetLabels())) })
}

// matcherOf matches nothing if the selector is nil, or cannot be read.
func matcherOf(selector *metav1.LabelSelector) labels.Selector {
	if selector != nil && len(selector.MatchExpressions) == 0 {
		return labels.ValidatedSetSelector(selector.MatchLabels)
	}
	matcher, err := metav1.LabelSelectorAsSelector(selector)
	if err != nil {
		return labels.Nothing()
	}
	return matcher
}
