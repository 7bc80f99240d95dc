package pod

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuberules/kuberules/internal/report"
)

// labelKeys checks the labels whose values a pod adds to the selector beside them.
func (k *Checker) labelKeys(p *report.Path, selector *metav1.LabelSelector, match, mismatch []string) {
	k.keyList(p.Child("matchLabelKeys"), selector, match)
	k.keyList(p.Child("mismatchLabelKeys"), selector, mismatch)
	if len(match) == 0 {
		return
	}
	if len(mismatch) > 0 {
		opposed := sets.New(mismatch...)
		for i, key := range match {
			if opposed.Has(key) {
				k.Invalid(p.Child("matchLabelKeys").Index(i), key, "this key is in mismatchLabelKeys too: remove one")
			}
		}
	}
	// A stored pod has each key in its selector once, so only a second time is a fault.
	k.keysInSelector(p, selector, match, func(_ string, times int) bool { return times > 1 })
}

func (k *Checker) keyList(p *report.Path, selector *metav1.LabelSelector, keys []string) {
	if len(keys) > 0 && selector == nil {
		k.Forbidden(p, "these keys add to a labelSelector: give one, or remove them")
		return
	}
	for i, key := range keys {
		k.QualifiedName(p.Index(i), key)
	}
}

// keysInSelector reports the keys that clash, given how often the selector has them.
func (k *Checker) keysInSelector(p *report.Path, selector *metav1.LabelSelector, keys []string, clashes func(key string, times int) bool) {
	if selector == nil {
		return
	}
	times, last := map[string]int{}, map[string]int{}
	for key := range selector.MatchLabels {
		times[key]++
	}
	for _, expression := range selector.MatchExpressions {
		times[expression.Key]++
	}
	for i, key := range keys {
		last[key] = i
	}
	for i, key := range keys {
		if last[key] == i && clashes(key, times[key]) {
			k.Invalid(p.OddIndex(report.MatchLabelKey, i), key, "the labelSelector has this key already: remove it from one of the two")
		}
	}
}
