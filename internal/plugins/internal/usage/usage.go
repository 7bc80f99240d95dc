// Package usage says how much of a ResourceQuota an object uses.
package usage

import (
	"errors"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/admission"
	quota "k8s.io/apiserver/pkg/quota/v1"
	"k8s.io/apiserver/pkg/quota/v1/generic"

	"github.com/kuberules/kuberules/internal/release/feature"
)

// meter is what a quota knows of one kind, beside the count of its objects. Only inScope and demand may be nil.
type meter[P runtime.Object] struct {
	// limits reports whether a name in a quota's hard limits is about the kind.
	limits func(name corev1.ResourceName) bool
	usage  func(on *feature.Set, obj P) corev1.ResourceList
	// inScope reports whether obj is in a scope. Without it, a quota with scopes has nothing to do with the kind.
	inScope func(on *feature.Set, scope corev1.ScopedResourceSelectorRequirement, obj P) bool
	// charges reports whether an update can raise the usage.
	charges func(on *feature.Set, subresource string, obj, old P) bool
	// demand refuses an object whose usage of the limited resources cannot be told.
	demand func(on *feature.Set, limited []corev1.ResourceName, obj P) error
}

// newEvaluator makes the evaluator of one resource.
type newEvaluator func(resource schema.GroupResource, on *feature.Set) quota.Evaluator

// evaluators has the resources that a quota can limit by other names than count/RESOURCE.
var evaluators = sync.OnceValue(func() map[schema.GroupResource]newEvaluator {
	return map[schema.GroupResource]newEvaluator{
		{Resource: "pods"}:                   pods().evaluator,
		{Resource: "services"}:               services().evaluator,
		{Resource: "persistentvolumeclaims"}: claims().evaluator,
		{Resource: "configmaps"}:             countByName,
		{Resource: "secrets"}:                countByName,
		{Resource: "replicationcontrollers"}: countByName,
		{Resource: "resourcequotas"}:         countByName,
	}
})

// For returns the evaluator of a resource.
func For(resource schema.GroupResource, on *feature.Set) quota.Evaluator {
	if build := evaluators()[resource]; build != nil {
		return build(resource, on)
	}
	return generic.NewObjectCountEvaluator(resource, nil, "")
}

// countByName counts objects under the bare name of their resource too.
func countByName(resource schema.GroupResource, _ *feature.Set) quota.Evaluator {
	return generic.NewObjectCountEvaluator(resource, nil, corev1.ResourceName(resource.Resource))
}

func (m meter[P]) evaluator(resource schema.GroupResource, on *feature.Set) quota.Evaluator {
	return evaluator[P]{resource, on, m}
}

// evaluator is a meter as k8s.io/apiserver takes it.
type evaluator[P runtime.Object] struct {
	resource schema.GroupResource
	on       *feature.Set
	meter[P]
}

func (e evaluator[P]) GroupResource() schema.GroupResource { return e.resource }

func (e evaluator[P]) Handles(a admission.Attributes) bool {
	if a.GetOperation() == admission.Create {
		return a.GetSubresource() == ""
	}
	return e.charges(e.on, a.GetSubresource(), a.GetObject().(P), a.GetOldObject().(P))
}

func (e evaluator[P]) Constraints(limited []corev1.ResourceName, obj runtime.Object) error {
	if e.demand == nil {
		return nil
	}
	return e.demand(e.on, limited, obj.(P))
}

func (e evaluator[P]) Matches(q *corev1.ResourceQuota, obj runtime.Object) (bool, error) {
	return generic.Matches(q, obj, e.MatchingResources, func(scope corev1.ScopedResourceSelectorRequirement, obj runtime.Object) (bool, error) {
		return e.inScope != nil && e.inScope(e.on, scope, obj.(P)), nil
	})
}

func (e evaluator[P]) MatchingResources(names []corev1.ResourceName) []corev1.ResourceName {
	count := generic.ObjectCountQuotaResourceNameFor(e.resource)
	return slices.DeleteFunc(slices.Clone(names), func(name corev1.ResourceName) bool { return name != count && !e.limits(name) })
}

func (e evaluator[P]) Usage(obj runtime.Object) (corev1.ResourceList, error) {
	used := e.usage(e.on, obj.(P))
	used[generic.ObjectCountQuotaResourceNameFor(e.resource)] = number(1)
	return used, nil
}

// MatchingScopes and UncoveredQuotaScopes are for a server that is configured to demand a quota.
func (evaluator[P]) MatchingScopes(runtime.Object, []corev1.ScopedResourceSelectorRequirement) ([]corev1.ScopedResourceSelectorRequirement, error) {
	return nil, nil
}

func (evaluator[P]) UncoveredQuotaScopes(_, _ []corev1.ScopedResourceSelectorRequirement) ([]corev1.ScopedResourceSelectorRequirement, error) {
	return nil, nil
}

// UsageStats is for the quota controller.
func (evaluator[P]) UsageStats(quota.UsageStatsOptions) (quota.UsageStats, error) {
	return quota.UsageStats{}, errors.ErrUnsupported
}

func number(n int) resource.Quantity { return *resource.NewQuantity(int64(n), resource.DecimalSI) }

// selects reports whether a scope's selector takes an object of this class, which may be empty.
func selects(scope corev1.ScopedResourceSelectorRequirement, class string) bool {
	switch listed := class != "" && slices.Contains(scope.Values, class); scope.Operator {
	case corev1.ScopeSelectorOpIn:
		return listed
	case corev1.ScopeSelectorOpNotIn:
		return !listed
	case corev1.ScopeSelectorOpDoesNotExist:
		return class == ""
	}
	return class != ""
}
