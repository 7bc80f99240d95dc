package install

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuberules/kuberules/internal/rules/meta"
	"github.com/kuberules/kuberules/internal/value/spelling"
)

const selectorField = "spec.selector"

// checkSelection requires a Service or a budget to select some workload.
func (c *checker) checkSelection(o *Object) {
	if o.selection == nil {
		return
	}
	if selected := c.pods.match(o.Namespace, o.selection.selector); selected.untried {
		c.warnUntried(o, selectorField)
		return
	} else if len(selected.objects) > 0 {
		c.checkTargetPorts(o, selected)
		return
	}
	c.warnAbsent(o, SelectsNothing, selectorField, "the install has no workload that matches, and without one "+o.selection.consequence, c.selectorEvidence(o))
}

func (c *checker) warnUntried(o *Object, field string) {
	c.warn(o, NotAnalyzed, field, "the install has too many workloads and selectors without an equality, so this one is not checked")
}

// selectorEvidence says which workload a selector that matches none may have meant, or is empty.
func (c *checker) selectorEvidence(o *Object) string {
	selector := withoutControllerLabels(o.selection.selector)
	elsewhere := c.pods.match(metav1.NamespaceAll, selector).objects
	if len(elsewhere) > 0 && c.mayBeOne(o.Namespace, elsewhere[0].Namespace) {
		return ""
	}
	if len(elsewhere) > 0 && !c.pods.taken.Has(selectedBy{o.GroupKind, elsewhere[0].ID}) {
		return fmt.Sprintf("the %v is in the namespace %.63q, not in %.63q", elsewhere[0].ID, elsewhere[0].Namespace, o.Namespace)
	}
	meant := c.nearlySelected(o, selector)
	if c.operated.Has(place{o.Namespace, o.Chart}) {
		// The pods that an operator makes tend to share labels with those around them.
		if meant != nil && !misspelt(unmetLabels(selector, meant.pods.labels), meant.pods.labels) {
			return ""
		}
	} else if meant == nil {
		if unselected := c.pods.firstUnselected(o); unselected != nil && isRelated(o, unselected) {
			meant = unselected
		}
	}
	if meant == nil || c.mayLabelItself(meant, selector) {
		return ""
	}
	return fmt.Sprintf("the pods of the %v lack %s", meant.ID, strings.Join(unmetTerms(selector, meant.pods.labels), " and "))
}

// isRelated reports whether a workload has the name of o, or a key or a value of its selector.
func isRelated(o, w *Object) bool {
	selector := o.selection.selector
	keys, values := sets.KeySet(selector.MatchLabels), sets.New(slices.Collect(maps.Values(selector.MatchLabels))...)
	for _, term := range selector.MatchExpressions {
		keys.Insert(term.Key)
	}
	for key, value := range w.pods.labels {
		if keys.Has(key) || values.Has(value) {
			return true
		}
	}
	return o.Name == w.Name || extends(o.Name, w.Name) || extends(w.Name, o.Name)
}

// mayLabelItself reports whether a workload's pods only lack labels that they have the
// right to add. That is how Vault and Patroni lead a Service to the active pod.
func (c *checker) mayLabelItself(w *Object, selector *metav1.LabelSelector) bool {
	for key, value := range selector.MatchLabels {
		if has, ok := w.pods.labels[key]; ok && has != value {
			return false
		}
	}
	account := w.referenceFor(needAccount)
	return account != nil && c.labellers.Has(account.to)
}

// labellers returns the accounts that the install allows to change pods.
func labellers(objects []*Object, names *nameIndex) sets.Set[ID] {
	accounts := sets.New[ID]()
	for _, o := range objects {
		role := o.referenceFor(needRole)
		if role == nil || !slices.ContainsFunc(names.byID[role.to], func(r *Object) bool { return r.labelsPods }) {
			continue
		}
		for _, r := range o.references {
			if r.need == needSubject {
				accounts.Insert(r.to)
			}
		}
	}
	return accounts
}

// nearlySelected returns a workload that fails one of several terms, or the only term
// by a typo. It prefers one that nothing else of o's kind selects.
func (c *checker) nearlySelected(o *Object, selector *metav1.LabelSelector) (near *Object) {
	const maxTried = 16 // for each label, so that the time stays linear
	labels := []label{{namespace: o.Namespace}}
	for _, key := range slices.Sorted(maps.Keys(selector.MatchLabels)) {
		labels = append(labels, label{o.Namespace, key, selector.MatchLabels[key]})
	}
	terms := len(selector.MatchLabels) + len(selector.MatchExpressions)
	for _, l := range labels[:min(len(labels), maxTried)] {
		list := c.pods.byLabel[l]
		for _, w := range list[:min(len(list), maxTried)] {
			switch {
			case w.Chart != o.Chart, countUnmet(selector, w.pods.labels) != 1 || terms == 1 && !misspelt(selector.MatchLabels, w.pods.labels):
			case !c.pods.taken.Has(selectedBy{o.GroupKind, w.ID}):
				return w
			case near == nil:
				near = w
			}
		}
	}
	return near
}

// misspelt reports whether one of the wanted labels is a typo away from one that is there, or has a word more.
func misspelt(wanted, labels map[string]string) bool {
	for key, value := range wanted {
		for otherKey, other := range labels {
			_, nearKey := spelling.Nearest(key, []string{otherKey})
			if _, nearValue := spelling.Nearest(value, []string{other}); nearKey && (nearValue || extends(value, other)) {
				return true
			}
		}
	}
	return false
}

// extends reports whether name is base with a word before or after it, as "web-metrics" is of "web".
func extends(name, base string) bool {
	return base != "" && (strings.HasPrefix(name, base+"-") || strings.HasSuffix(name, "-"+base))
}

func unmetLabels(selector *metav1.LabelSelector, labels map[string]string) map[string]string {
	unmet := maps.Clone(selector.MatchLabels)
	maps.DeleteFunc(unmet, func(key, value string) bool { return labels[key] == value })
	return unmet
}

func countUnmet(selector *metav1.LabelSelector, labels map[string]string) (count int) {
	for key, value := range selector.MatchLabels {
		if has, ok := labels[key]; !ok || has != value {
			count++
		}
	}
	for i := range selector.MatchExpressions {
		if !meta.Selects(&metav1.LabelSelector{MatchExpressions: selector.MatchExpressions[i : i+1]}, labels) {
			count++
		}
	}
	return count
}

// unmetTerms describes the first few terms of a selector that labels fail.
func unmetTerms(selector *metav1.LabelSelector, labels map[string]string) (unmet []string) {
	const shown = 4
	selector = withoutControllerLabels(selector)
	for _, key := range slices.Sorted(maps.Keys(selector.MatchLabels)) {
		switch has, ok := labels[key]; {
		case !ok:
			unmet = append(unmet, fmt.Sprintf("%.400q", key+"="+selector.MatchLabels[key]))
		case has != selector.MatchLabels[key]:
			unmet = append(unmet, fmt.Sprintf("%.400q (they have %.63q)", key+"="+selector.MatchLabels[key], has))
		}
	}
	for i, term := range selector.MatchExpressions {
		if !meta.Selects(&metav1.LabelSelector{MatchExpressions: selector.MatchExpressions[i : i+1]}, labels) {
			unmet = append(unmet, fmt.Sprintf("what the expression about %.400q asks", term.Key))
		}
	}
	return unmet[:min(len(unmet), shown)]
}

// checkOverlap finds a workload whose selector also matches the pods of another.
func (c *checker) checkOverlap(o *Object) {
	if o.pods == nil || o.pods.selector == nil {
		return
	}
	if selected := c.pods.match(o.Namespace, o.pods.selector); selected.untried {
		c.warnUntried(o, selectorField)
	} else if other := selected.rivalOf(o); other != nil && meta.Selects(o.pods.selector, other.pods.labels) {
		c.warn(o, OverlappingSelectors, selectorField,
			"this also matches the pods of the %v, so whatever goes by this selector takes them for its own: add a label that tells the two apart", other.ID)
	}
}
