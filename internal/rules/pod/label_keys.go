package pod

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
)

const (
	needsSelector = "these keys add to a labelSelector: give one, or remove them"
	inSelector    = "the labelSelector has this key already: remove it from one of the two"
)

// labelKeys checks the labels whose values a pod adds to the selector beside them.
func (k *checker) labelKeys(p *report.Path, selector *metav1.LabelSelector, match, mismatch []string) {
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

func (k *checker) keyList(p *report.Path, selector *metav1.LabelSelector, keys []string) {
	if len(keys) > 0 && selector == nil {
		k.Forbidden(p, needsSelector)
		return
	}
	for i, key := range keys {
		k.QualifiedName(p.Index(i), key)
	}
}

// keysInSelector reports the keys that clash, given how often the selector has them.
func (k *checker) keysInSelector(p *report.Path, selector *metav1.LabelSelector, keys []string, clashes func(key string, times int) bool) {
	if selector == nil {
		return
	}
	times, last := keyCounts(selector), map[string]int{}
	for i, key := range keys {
		last[key] = i
	}
	for i, key := range keys {
		if last[key] == i && clashes(key, times[key]) {
			k.Invalid(p.OddIndex(report.MatchLabelKey, i), key, inSelector)
		}
	}
}

// spreadKeys has two forms, as a gate decides whether the server merges the keys into a
// pod's selector. An update whose old template breaks the cluster's form is checked in the other.
func (k *checker) spreadKeys(p *report.Path, c *corev1.TopologySpreadConstraint) {
	const gate = feature.MatchLabelKeysInPodTopologySpreadSelectorMerge
	if len(c.MatchLabelKeys) == 0 {
		return
	}
	check := func(merged bool) {
		if merged {
			k.labelKeys(p, c.LabelSelector, c.MatchLabelKeys, nil)
		} else {
			k.unmergedKeys(p.Child("matchLabelKeys"), c.LabelSelector, c.MatchLabelKeys)
		}
	}
	before := len(k.Errors)
	if check(k.On(gate)); k.Features.Knows(gate) {
		k.ratchet(otherSpreadKeys, before)
	}
	if k.keeps(otherSpreadKeys) {
		check(!k.On(gate))
	}
}

func (k *checker) unmergedKeys(p *report.Path, selector *metav1.LabelSelector, keys []string) {
	if selector == nil {
		k.Forbidden(p, needsSelector)
	}
	times := keyCounts(selector)
	for i, key := range keys {
		if k.QualifiedName(p.Index(i), key); times[key] > 0 {
			k.Invalid(p.Index(i), key, inSelector)
		}
	}
}

// keyCounts returns how often a selector, which may be nil, has each key.
func keyCounts(selector *metav1.LabelSelector) map[string]int {
	times := map[string]int{}
	if selector != nil {
		for key := range selector.MatchLabels {
			times[key]++
		}
		for _, expression := range selector.MatchExpressions {
			times[expression.Key]++
		}
	}
	return times
}
