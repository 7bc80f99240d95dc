// Package statefulsettest helps to test code that handles StatefulSets: a rapid
// generator of valid objects, and the go-cmp options for comparing them.
//
// Which object a seed gives may change from one release to the next.
package statefulsettest

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"pgregory.net/rapid"

	"github.com/kuberules/kuberules/statefulset"
)

// StatefulSet generates sets that the API server accepts on create. Each is new
// and shares nothing. It has an apiVersion, a kind, a name and one of the
// namespaces that every cluster has; it has no status, and fields with a default
// are often left out. There are at most 101 replicas, and their ordinals may end
// at the int32 limit.
//
// A set may draw warnings: it may lack a serviceName, for one.
func StatefulSet() *rapid.Generator[*statefulset.StatefulSet] {
	return rapid.Custom(func(t *rapid.T) *statefulset.StatefulSet {
		return &statefulset.StatefulSet{
			TypeMeta: metav1.TypeMeta{APIVersion: "apps/v1", Kind: "StatefulSet"},
			ObjectMeta: metav1.ObjectMeta{
				// With more than 52 characters the set is stored, but gets no pods.
				Name:        dnsLabel(t, "name", 52),
				Namespace:   oneOf(t, "namespace", "default", "kube-system", "kube-public"),
				Labels:      labels(t, 0),
				Annotations: annotations(t),
			},
			Spec: spec(t),
		}
	})
}

// CmpOptions makes go-cmp blind to what a trip through JSON or the API server
// changes: nil equals empty for slices and maps, times are compared to the
// second, and quantities by value, so that 1000m equals 1. A field that is left
// out still differs from its default.
func CmpOptions() cmp.Options {
	// Quantities need no option: cmp finds their Equal method.
	return cmp.Options{
		cmpopts.EquateEmpty(),
		cmp.Comparer(func(a, b metav1.Time) bool { return a.Unix() == b.Unix() }),
		cmp.Comparer(func(a, b *metav1.Time) bool { return a == b || a != nil && b != nil && a.Unix() == b.Unix() }),
	}
}

func spec(t *rapid.T) statefulset.Spec {
	claims := claimTemplates(t)
	template := podTemplate(t, claims)
	s := statefulset.Spec{
		Replicas:             optional[int32](t, "replicas", 3, 0, 1, 2, 4, 5, 7, 10, 11, 101),
		Selector:             selector(t, template.Labels),
		Template:             template,
		VolumeClaimTemplates: claims,
		PodManagementPolicy:  oneOf(t, "podManagementPolicy", "", statefulset.Parallel, statefulset.OrderedReady),
		UpdateStrategy:       updateStrategy(t),
		RevisionHistoryLimit: optional[int32](t, "revisionHistoryLimit", 0, 1, 10, math.MaxInt32),
		MinReadySeconds:      oneOf[int32](t, "minReadySeconds", 0, 0, 1, 30, math.MaxInt32),
	}
	if !sometimes(t, "no serviceName") {
		s.ServiceName = dnsLabel(t, "serviceName", 63)
	}
	if coin(t, "retention") {
		s.PersistentVolumeClaimRetentionPolicy = &statefulset.RetentionPolicy{
			WhenDeleted: oneOf(t, "whenDeleted", "", statefulset.Delete, statefulset.Retain),
			WhenScaled:  oneOf(t, "whenScaled", "", statefulset.Delete, statefulset.Retain),
		}
	}
	if coin(t, "ordinals") {
		highestStart := int32(math.MaxInt32)
		if s.Replicas != nil && *s.Replicas > 0 {
			highestStart -= *s.Replicas - 1
		}
		s.Ordinals = &statefulset.Ordinals{Start: oneOf(t, "start", 0, 1, 5, 9, 998, highestStart)}
	}
	return s
}

func updateStrategy(t *rapid.T) statefulset.UpdateStrategy {
	strategy := statefulset.UpdateStrategy{Type: oneOf(t, "strategy", "", statefulset.RollingUpdate, statefulset.OnDelete)}
	if strategy.Type != statefulset.OnDelete && !sometimes(t, "no rollingUpdate") {
		percent := fmt.Sprintf("%d%%", rapid.IntRange(1, 100).Draw(t, "percent"))
		strategy.RollingUpdate = &statefulset.RollingUpdateStrategy{
			Partition: optional[int32](t, "partition", 0, 1, 2, 3, 6, math.MaxInt32),
			MaxUnavailable: optional(t, "maxUnavailable", intstr.FromString(percent), intstr.FromInt32(2),
				intstr.FromString("50%"), intstr.FromInt32(1), intstr.FromInt32(3), intstr.FromInt32(math.MaxInt32)),
		}
	}
	return strategy
}

// selector matches the given labels, which must not be empty.
func selector(t *rapid.T, labels map[string]string) *metav1.LabelSelector {
	s := &metav1.LabelSelector{}
	require := func(key string, operator metav1.LabelSelectorOperator, values ...string) {
		s.MatchExpressions = append(s.MatchExpressions, metav1.LabelSelectorRequirement{Key: key, Operator: operator, Values: values})
	}
	for _, key := range subset(t, "selected", 1, slices.Sorted(maps.Keys(labels))...) {
		switch {
		case !sometimes(t, "expression"):
			if s.MatchLabels == nil {
				s.MatchLabels = map[string]string{}
			}
			s.MatchLabels[key] = labels[key]
		case coin(t, "in"):
			require(key, metav1.LabelSelectorOpIn, labels[key], "other")
		default:
			require(key, metav1.LabelSelectorOpExists)
		}
	}
	if sometimes(t, "exclusions") {
		require("retired", metav1.LabelSelectorOpDoesNotExist)
		require("track", metav1.LabelSelectorOpNotIn, "canary")
	}
	return s
}
