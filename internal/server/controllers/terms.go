package controllers

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/server/controllers/internal/kubelet"
)

// indexName keeps the terms of different indexes apart.
type indexName byte

const (
	byKind indexName = iota
	byNamespace
	byKindAndNamespace
	byOwner
	byLabel
	bySelector
	byOrdinalPrefix
	byNode
	byNeed
)

// term is a key of the cache's index. The functions below make the terms of each index.
type term struct {
	index                 indexName
	kind                  schema.GroupKind
	namespace, key, value string
}

func ofKind(kind schema.GroupKind) term { return term{index: byKind, kind: kind} }

func contentOf(namespace string) term { return term{index: byNamespace, namespace: namespace} }

func inNamespace(kind schema.GroupKind, namespace string) term {
	return term{index: byKindAndNamespace, kind: kind, namespace: namespace}
}

func ownedBy(uid types.UID) term { return term{index: byOwner, value: string(uid)} }

func labelled(kind schema.GroupKind, namespace, key, value string) term {
	return term{byLabel, kind, namespace, key, value}
}

// selects lists an object under one of its selector's labels, or under the empty one if it has none.
func selects(kind schema.GroupKind, namespace, key, value string) term {
	return term{bySelector, kind, namespace, key, value}
}

// withOrdinal lists db-0 and db-1 under db.
func withOrdinal(kind schema.GroupKind, namespace, prefix string) term {
	return term{index: byOrdinalPrefix, kind: kind, namespace: namespace, value: prefix}
}

// onNode lists the pods of one controller, or with an empty uid all.
func onNode(node string, controller types.UID) term {
	return term{index: byNode, key: node, value: string(controller)}
}

// needing lists the pods that cannot start without an object.
func needing(kind, namespace, name string) term {
	return term{index: byNeed, namespace: namespace, key: kind, value: name}
}

func isIndexedByLabel(kind schema.GroupKind) bool {
	return kind == pods.GroupKind() || kind == replicaSets.GroupKind() || kind == revisions.GroupKind() || kind == endpointSlices.GroupKind()
}

func isIndexedByPrefix(kind schema.GroupKind) bool {
	return kind == pods.GroupKind() || kind == claims.GroupKind()
}

func (c *cache) termsOf(obj kinds.Object) []term {
	r := refOf(obj)
	terms := append(make([]term, 0, 12), ofKind(r.kind), contentOf(r.namespace))
	for _, owner := range obj.Typed.GetOwnerReferences() {
		terms = append(terms, ownedBy(owner.UID))
	}
	if isIndexedByLabel(r.kind) {
		terms = append(terms, inNamespace(r.kind, r.namespace))
		labels := obj.Typed.GetLabels()
		for _, key := range slices.Sorted(maps.Keys(labels)) {
			terms = append(terms, labelled(r.kind, r.namespace, key, labels[key]))
		}
	}
	if prefix := ordinalPrefix(r.name); prefix != "" && isIndexedByPrefix(r.kind) {
		terms = append(terms, withOrdinal(r.kind, r.namespace, prefix))
	}
	if selector := selectorOf(obj.Typed); selector != nil {
		terms = append(terms, c.rarestLabel(r, selector))
	}
	if pod, ok := obj.Typed.(*corev1.Pod); ok {
		terms = append(terms, podTerms(pod)...)
	}
	return terms
}

// rarestLabel picks the label that the fewest other selectors are listed under.
func (c *cache) rarestLabel(r ref, selector *metav1.LabelSelector) term {
	best := selects(r.kind, r.namespace, "", "")
	for key, value := range selector.MatchLabels {
		if t := selects(r.kind, r.namespace, key, value); best.key == "" || len(c.index[t]) < len(c.index[best]) {
			best = t
		}
	}
	return best
}

func podTerms(pod *corev1.Pod) (terms []term) {
	if node := pod.Spec.NodeName; node != "" {
		terms = append(terms, onNode(node, ""))
		if controller := metav1.GetControllerOfNoCopy(pod); controller != nil {
			terms = append(terms, onNode(node, controller.UID))
		}
	}
	for _, need := range kubelet.Needs(pod) {
		terms = append(terms, needing(need.Kind, pod.Namespace, need.Name))
	}
	return terms
}

// ordinalPrefix returns what comes before a hyphen and a number at the end of a name, or "".
func ordinalPrefix(name string) string {
	prefix, found := strings.CutSuffix(strings.TrimRight(name, "0123456789"), "-")
	if !found {
		return ""
	}
	return prefix
}
