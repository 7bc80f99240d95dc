package install

import (
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuberules/kuberules/internal/rules/meta"
)

// podIndex finds the workloads whose pods a selector matches. A look-up costs as much
// as the rarest of the selector's labels has workloads, and a costly one is made only
// once for each distinct selector.
type podIndex struct {
	// byLabel lists each workload under each of its labels, each of their keys and no label,
	// both in its namespace and in metav1.NamespaceAll.
	byLabel map[label][]*Object
	byPlace map[place][]*Object
	matches map[query]*match
	// comparisons counts the pairs of a selector with expressions and a workload that were tried.
	comparisons int
	// taken holds the workloads that some object of a kind selects.
	taken      sets.Set[selectedBy]
	unselected map[unselectedKey]*Object
}

type label struct{ namespace, key, value string }

// anyValue is no label's value, and stands for all.
const anyValue = "*"

type query struct{ namespace, selector string }

type place struct{ namespace, chart string }

type unselectedKey struct {
	by schema.GroupKind
	place
}

type selectedBy struct {
	by       schema.GroupKind
	workload ID
}

// A match is the workloads that a selector picks, in the install's order.
type match struct {
	objects []*Object
	takenBy []schema.GroupKind
	// untried is set if the selector was past [maxComparisons].
	untried bool
	// owners are the first two of different IDs that have a selector. They are filled on first use.
	owners []*Object
	named  *portSet
}

func newPodIndex(objects []*Object) *podIndex {
	x := &podIndex{
		byLabel: map[label][]*Object{}, byPlace: map[place][]*Object{},
		matches: map[query]*match{}, taken: sets.New[selectedBy](), unselected: map[unselectedKey]*Object{},
	}
	for _, o := range objects {
		if o.pods == nil {
			continue
		}
		at := place{o.Namespace, o.Chart}
		x.byPlace[at] = append(x.byPlace[at], o)
		for _, namespace := range slices.Compact([]string{o.Namespace, metav1.NamespaceAll}) {
			x.add(label{namespace: namespace}, o)
			for key, value := range o.pods.labels {
				x.add(label{namespace, key, value}, o)
				x.add(label{namespace, key, anyValue}, o)
			}
		}
	}
	for _, o := range objects {
		if o.selection != nil {
			x.take(o.GroupKind, x.match(o.Namespace, o.selection.selector))
		}
	}
	return x
}

func (x *podIndex) add(l label, o *Object) { x.byLabel[l] = append(x.byLabel[l], o) }

func (x *podIndex) take(by schema.GroupKind, m *match) {
	if !slices.Contains(m.takenBy, by) {
		m.takenBy = append(m.takenBy, by)
		for _, o := range m.objects {
			x.taken.Insert(selectedBy{by, o.ID})
		}
	}
}

func (x *podIndex) match(namespace string, selector *metav1.LabelSelector) *match {
	selector = withoutControllerLabels(selector)
	candidates := x.candidates(namespace, selector)
	if len(candidates) <= fewCandidates {
		return newMatch(selector, candidates)
	}
	q := query{namespace, selector.String()}
	if x.matches[q] == nil {
		if len(selector.MatchExpressions) > 0 {
			if x.comparisons += len(candidates); x.comparisons > maxComparisons {
				return &match{untried: true}
			}
		}
		x.matches[q] = newMatch(selector, candidates)
	}
	return x.matches[q]
}

// maxComparisons bounds the work for selectors that no index narrows, such as those of only DoesNotExist.
const maxComparisons = 1_000_000

// rivalOf returns a workload other than o that has a selector, or nil.
func (m *match) rivalOf(o *Object) *Object {
	if m.owners == nil {
		m.owners = []*Object{}
		for _, w := range m.objects {
			if w.pods.selector != nil && (len(m.owners) == 0 || len(m.owners) == 1 && m.owners[0].ID != w.ID) {
				m.owners = append(m.owners, w)
			}
		}
	}
	if i := slices.IndexFunc(m.owners, func(w *Object) bool { return w.ID != o.ID }); i >= 0 {
		return m.owners[i]
	}
	return nil
}

// fewCandidates are sooner tried again than remembered.
const fewCandidates = 16

func newMatch(selector *metav1.LabelSelector, candidates []*Object) *match {
	m := &match{}
	for _, o := range candidates {
		if meta.Selects(selector, o.pods.labels) {
			m.objects = append(m.objects, o)
		}
	}
	return m
}

// candidates returns the shortest list that holds all that a selector matches.
func (x *podIndex) candidates(namespace string, selector *metav1.LabelSelector) []*Object {
	shortest := x.byLabel[label{namespace: namespace}]
	for key, value := range selector.MatchLabels {
		if list := x.byLabel[label{namespace, key, value}]; len(list) < len(shortest) {
			shortest = list
		}
	}
	for _, term := range selector.MatchExpressions {
		if list := x.byLabel[label{namespace, term.Key, anyValue}]; term.Operator == metav1.LabelSelectorOpExists && len(list) < len(shortest) {
			shortest = list
		}
		if term.Operator != metav1.LabelSelectorOpIn {
			continue
		}
		count := 0
		for _, value := range term.Values {
			count += len(x.byLabel[label{namespace, term.Key, value}])
		}
		if count < len(shortest) {
			shortest = nil
			for _, value := range term.Values {
				shortest = append(shortest, x.byLabel[label{namespace, term.Key, value}]...)
			}
			slices.SortFunc(shortest, func(a, b *Object) int { return a.index - b.index })
			shortest = slices.Compact(shortest)
		}
	}
	return shortest
}

// firstUnselected returns a lasting workload of o's chart and namespace that nothing of o's kind selects, or nil.
func (x *podIndex) firstUnselected(o *Object) *Object {
	key := unselectedKey{o.GroupKind, place{o.Namespace, o.Chart}}
	if _, ok := x.unselected[key]; !ok {
		all := x.byPlace[key.place]
		x.unselected[key] = nil
		if i := slices.IndexFunc(all, func(w *Object) bool { return w.pods.lasting && !x.taken.Has(selectedBy{o.GroupKind, w.ID}) }); i >= 0 {
			x.unselected[key] = all[i]
		}
	}
	return x.unselected[key]
}

// withoutControllerLabels returns selector without its terms about the labels that controllers add to
// pods, which no template shows.
func withoutControllerLabels(selector *metav1.LabelSelector) *metav1.LabelSelector {
	isAdded := func(term metav1.LabelSelectorRequirement) bool { return addedByController(term.Key) }
	found := slices.ContainsFunc(selector.MatchExpressions, isAdded)
	for key := range selector.MatchLabels {
		found = found || addedByController(key)
	}
	if !found {
		return selector
	}
	selector = selector.DeepCopy()
	maps.DeleteFunc(selector.MatchLabels, func(key, _ string) bool { return addedByController(key) })
	selector.MatchExpressions = slices.DeleteFunc(selector.MatchExpressions, isAdded)
	return selector
}

func addedByController(key string) bool {
	switch key {
	case appsv1.StatefulSetPodNameLabel, appsv1.PodIndexLabel, appsv1.ControllerRevisionHashLabelKey, appsv1.DefaultDeploymentUniqueLabelKey,
		batchv1.JobNameLabel, batchv1.ControllerUidLabel, batchv1.JobCompletionIndexAnnotation, "job-name", "controller-uid":
		return true
	}
	return false
}

// portSet holds the named ports of some pods.
type portSet struct {
	all     sets.Set[portName]
	names   []string // sorted
	unknown bool
}

func (m *match) ports() *portSet {
	if m.named != nil {
		return m.named
	}
	m.named = &portSet{all: sets.New[portName]()}
	names := sets.New[string]()
	for _, o := range m.objects {
		m.named.unknown = m.named.unknown || o.pods.anyPort
		for _, port := range o.pods.ports {
			m.named.all.Insert(port)
			names.Insert(port.name)
		}
	}
	m.named.names = sets.List(names)
	return m.named
}
