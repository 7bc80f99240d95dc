package pod

import (
	"iter"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

const (
	required  = "requiredDuringSchedulingIgnoredDuringExecution"
	preferred = "preferredDuringSchedulingIgnoredDuringExecution"
)

func (k *checker) affinity(p *report.Path, affinity *corev1.Affinity) {
	if affinity == nil {
		return
	}
	if affinity.NodeAffinity != nil {
		k.nodeAffinity(p.Child("nodeAffinity"), affinity.NodeAffinity)
	}
	for at, term := range podTerms(affinity) {
		p := p.Child(at.side).Child(at.list).Index(at.index)
		if at.list == preferred {
			k.weight(p, at.weight)
		}
		k.podTerm(p.Odd(at.step()), term)
	}
}

func (k *checker) weight(p *report.Path, weight int32) {
	k.InRange(p.Child("weight"), int64(weight), 1, 100)
}

func (k *checker) nodeAffinity(p *report.Path, affinity *corev1.NodeAffinity) {
	if selector := affinity.RequiredDuringSchedulingIgnoredDuringExecution; selector != nil {
		k.nodeSelector(p.Child(required), selector)
	}
	for i, term := range affinity.PreferredDuringSchedulingIgnoredDuringExecution {
		p := p.Child(preferred).Index(i)
		k.weight(p, term.Weight)
		k.nodeTerm(p.Child("preference"), term.Preference)
	}
}

func (k *checker) nodeSelector(p *report.Path, selector *corev1.NodeSelector) {
	terms := p.Child("nodeSelectorTerms")
	if len(selector.NodeSelectorTerms) == 0 {
		k.Required(terms, "give at least one term")
	}
	for i, term := range selector.NodeSelectorTerms {
		k.nodeTerm(terms.Index(i), term)
		if k.On(feature.NodeAffinityValues) {
			k.nodeTermValues(terms.Index(i), term)
		}
	}
}

func (k *checker) nodeTerm(p *report.Path, term corev1.NodeSelectorTerm) {
	for i, e := range term.MatchExpressions {
		p := p.Child("matchExpressions").Index(i)
		k.QualifiedName(p.Child("key"), e.Key)
		if e.Operator == corev1.NodeSelectorOpGt || e.Operator == corev1.NodeSelectorOpLt {
			k.oneValue(p, e)
		} else if !meta.SetOperator(k.Collector, p, string(e.Operator), e.Values) {
			k.Invalid(p.Child("operator"), string(e.Operator), "use %s", report.Choices("In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"))
		}
	}
	for i, e := range term.MatchFields {
		p := p.Child("matchFields").Index(i)
		if e.Operator == corev1.NodeSelectorOpIn || e.Operator == corev1.NodeSelectorOpNotIn {
			k.oneValue(p, e)
		} else {
			k.Invalid(p.Child("operator"), string(e.Operator), `use "In" or "NotIn"`)
		}
		if e.Key != metav1.ObjectNameField {
			k.Invalid(p.Child("key"), e.Key, "use %q: no other field of a node can be matched", metav1.ObjectNameField)
			continue
		}
		for j, name := range e.Values {
			k.DNSSubdomain(p.Child("values").Index(j), name)
		}
	}
}

func (k *checker) oneValue(p *report.Path, e corev1.NodeSelectorRequirement) {
	if len(e.Values) != 1 {
		k.Required(p.Child("values"), "give exactly one value for the operator %s", e.Operator)
	}
}

// nodeTermValues is for required terms; in preferred ones the server only warns.
func (k *checker) nodeTermValues(p *report.Path, term corev1.NodeSelectorTerm) {
	before := len(k.Errors)
	for i, e := range term.MatchExpressions {
		for j, value := range e.Values {
			k.LabelValue(p.Child("matchExpressions").Index(i).Child("values").Index(j), value)
		}
	}
	k.ratchet(badNodeAffinityValue, before)
}

// termPlace finds a term in a pod's affinity to other pods.
type termPlace struct {
	side, list string
	index      int
	weight     int32
}

// step leads from an element of the list to its term.
func (at termPlace) step() report.Oddity {
	if at.list == preferred {
		return ".podAffinityTerm"
	}
	return ""
}

// podTerms yields the terms of all four lists.
func podTerms(affinity *corev1.Affinity) iter.Seq2[termPlace, *corev1.PodAffinityTerm] {
	return func(yield func(termPlace, *corev1.PodAffinityTerm) bool) {
		_ = yieldTerms("podAffinity", affinity.PodAffinity, yield) &&
			yieldTerms("podAntiAffinity", (*corev1.PodAffinity)(affinity.PodAntiAffinity), yield)
	}
}

func yieldTerms(side string, affinity *corev1.PodAffinity, yield func(termPlace, *corev1.PodAffinityTerm) bool) bool {
	if affinity == nil {
		return true
	}
	hard, soft := affinity.RequiredDuringSchedulingIgnoredDuringExecution, affinity.PreferredDuringSchedulingIgnoredDuringExecution
	for i := range hard {
		if !yield(termPlace{side, required, i, 0}, &hard[i]) {
			return false
		}
	}
	for i := range soft {
		if !yield(termPlace{side, preferred, i, soft[i].Weight}, &soft[i].PodAffinityTerm) {
			return false
		}
	}
	return true
}

func (k *checker) podTerm(p *report.Path, term *corev1.PodAffinityTerm) {
	k.termSelector(p.Child("labelSelector"), term.LabelSelector)
	k.termSelector(p.Child("namespaceSelector"), term.NamespaceSelector)
	for i, namespace := range term.Namespaces {
		k.DNSLabel(p.OddIndex(report.AffinityNamespace, i), namespace)
	}
	k.labelKeys(p, term.LabelSelector, term.MatchLabelKeys, term.MismatchLabelKeys)
	k.Present(p.Child("topologyKey"), term.TopologyKey, "the node label that says which nodes are close")
	k.QualifiedName(p.Child("topologyKey"), term.TopologyKey)
}

func (k *checker) termSelector(p *report.Path, selector *metav1.LabelSelector) {
	meta.SelectorShape(k.Collector, p, selector)
	before := len(k.Errors)
	meta.SelectorValues(k.Collector, p, selector)
	k.ratchet(badPodAffinityValue, before)
}

// AffinityTerms yields the terms of a pod's affinity and anti-affinity to other pods.
func AffinityTerms(spec *corev1.PodSpec) iter.Seq[*corev1.PodAffinityTerm] {
	return func(yield func(*corev1.PodAffinityTerm) bool) {
		if spec.Affinity == nil {
			return
		}
		for _, term := range podTerms(spec.Affinity) {
			if !yield(term) {
				return
			}
		}
	}
}
