package install

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/value/spelling"
)

// checkReferences reports what o names and the install lacks. An absent object is
// reported once, however many of its keys o reads.
func (c *checker) checkReferences(o *Object) {
	reported := sets.Set[ID]{}
	for i := range o.references {
		r := &o.references[i]
		switch found := c.names.byID[r.to]; {
		case r.optional:
		case r.need == needScaleTarget && cannotScale(r.to.GroupKind):
			c.warn(o, ScaleTargetMissing, sibling(r, "kind"), "a %s has no replicas to scale: name a Deployment or a StatefulSet", r.to.Kind)
		case len(found) > 0:
			c.checkPart(o, r, found)
		case !reported.Has(r.to) && !isSystemRole(r.to) && !c.claims.makes(r.to) && !c.mayMoveTo(r.to):
			reported.Insert(r.to)
			c.reportAbsent(o, r)
		}
	}
}

// mayMoveTo reports whether the install has the object, but for a namespace that is only assumed.
func (c *checker) mayMoveTo(id ID) bool {
	if c.AssumedNamespace == "" {
		return false
	}
	other := c.names.anywhere[ID{GroupKind: id.GroupKind, Name: id.Name}]
	return other != nil && id.Namespace == c.AssumedNamespace || len(c.names.byID[ID{id.GroupKind, c.AssumedNamespace, id.Name}]) > 0
}

// cannotScale is false for a kind outside the table, which may have a scale of its own.
func cannotScale(kind schema.GroupKind) bool {
	return slices.ContainsFunc(kinds.BuiltIn().Versions(kind), func(k *kinds.Kind) bool { return !k.Serves(kinds.Scale) })
}

func (c *checker) checkPart(o *Object, r *reference, found []*Object) {
	if r.part.name == "" || c.names.hasPart(found, r.part.name) {
		return
	}
	rule := &needs()[r.need]
	advice := suggest(r.part.name, *found[0].parts)
	if r.to.Kind == kindSecret && len(*found[0].parts) > 0 {
		// A typo can turn a Secret's value into a key, so its keys are not listed.
		advice = cmp.Or(didYouMean(r.part.name, *found[0].parts), "add it, or name one that it has")
	}
	c.warn(o, rule.partRule, r.part.field, "the %v has no %s %.253q: %s", r.to, rule.partNoun, r.part.name, advice)
}

func (c *checker) reportAbsent(o *Object, r *reference) {
	rule := &needs()[r.need]
	field, evidence := c.evidence(o, r)
	if r.need == needGoverningService && o.hasPeers {
		evidence = cmp.Or(evidence, "add it")
	}
	what := fmt.Sprintf("the %s %.253q is not in the install, and without it %s", cmp.Or(rule.noun, r.to.Kind), r.to.Name, rule.consequence)
	c.warnAbsent(o, rule.rule, field, what, evidence)
}

// evidence says what in the install suggests that r is a mistake, the surest sign
// first, and which field to change. The text is empty if there is no sign.
func (c *checker) evidence(o *Object, r *reference) (field, text string) {
	if c.Removed != nil && c.Removed(r.to) {
		return r.field, "the install before had it, and this one removes it"
	}
	if other := c.lookalike(o, r); other != nil {
		if isBuiltinRole(other.ID) {
			return r.field, "add it, with only the rules that its subjects need"
		}
		if other.Kind == r.to.Kind {
			return sibling(r, "apiVersion"), fmt.Sprintf("it is in the API group %q, not in %.253q", other.Group, r.to.Group)
		}
		return sibling(r, "kind"), fmt.Sprintf("that is the name of a %s", other.Kind)
	}
	if other := c.names.anywhere[ID{GroupKind: r.to.GroupKind, Name: r.to.Name}]; other != nil && !c.names.used.Has(use{r.need, other.ID}) {
		return cmp.Or(r.namespaceField, r.field), fmt.Sprintf("it is in the namespace %.63q, not in %.63q", other.Namespace, r.to.Namespace)
	}
	if near, ok := c.names.nearMiss(r.to); ok {
		return r.field, fmt.Sprintf("did you mean %.253q?", near)
	}
	if other, ok := c.names.unreferenced(r, o.Chart); ok && !c.operated.Has(place{o.Namespace, o.Chart}) {
		return r.field, fmt.Sprintf("the install has %.253q, which nothing uses", other)
	}
	return r.field, ""
}

// lookalike returns an object of r's name and of a kind that is mistaken for r's, or nil.
func (c *checker) lookalike(o *Object, r *reference) *Object {
	for _, kind := range needs()[r.need].lookalikes {
		for _, namespace := range []string{o.Namespace, ""} {
			if found := c.names.byID[ID{kind, namespace, r.to.Name}]; len(found) > 0 {
				return found[0]
			}
		}
	}
	return nil
}

// sibling returns the field beside r's name, if r states its kind itself, or else that name.
func sibling(r *reference, field string) string {
	if !needs()[r.need].kind.Empty() {
		return r.field
	}
	return strings.TrimSuffix(r.field, "name") + field
}

func has(sorted []string, name string) bool {
	_, found := slices.BinarySearch(sorted, name)
	return found
}

// didYouMean is empty unless one of the sorted names is a near miss. A number is none of another.
func didYouMean(name string, sorted []string) string {
	_, err := strconv.Atoi(name)
	if near, ok := spelling.Nearest(name, around(sorted, name, strings.Compare)); ok && err != nil {
		return fmt.Sprintf("did you mean %.253q?", near)
	}
	return ""
}

// suggest says which of some sorted names was meant, or else which there are.
func suggest(name string, sorted []string) string {
	const shown = 8
	if question := didYouMean(name, sorted); question != "" {
		return question
	}
	if len(sorted) == 0 {
		return "it has none"
	}
	var quoted []string
	for _, name := range sorted[:min(len(sorted), shown)] {
		quoted = append(quoted, fmt.Sprintf("%.63q", name))
	}
	if more := len(sorted) - shown; more > 0 {
		quoted = append(quoted, fmt.Sprintf("and %d more", more))
	}
	return "it has " + strings.Join(quoted, ", ")
}
