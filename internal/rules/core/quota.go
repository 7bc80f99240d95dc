package core

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
	"github.com/kuberules/kuberules/internal/rules/pod"
	"github.com/kuberules/kuberules/internal/value/quantity"
)

// ResourceQuota returns the rules of that kind.
func ResourceQuota() rules.Kind[*corev1.ResourceQuota] {
	return rules.Kind[*corev1.ResourceQuota]{
		Meta:  meta.Kind{Namespaced: true, FixedName: true}.Always,
		Write: rules.Write[*corev1.ResourceQuota]{Default: defaultQuota, Validate: validateQuota, Warn: warnQuota},
		Status: &rules.Status[*corev1.ResourceQuota]{
			Copy: func(to, from *corev1.ResourceQuota) { to.Status = from.Status },
			Validate: func(c *report.Collector, quota, _ *corev1.ResourceQuota) {
				quotaAmounts(c, report.Root("status").Child("hard"), quota.Status.Hard)
				quotaAmounts(c, report.Root("status").Child("used"), quota.Status.Used)
			},
		},
	}
}

func defaultQuota(_ *feature.Set, quota *corev1.ResourceQuota) {
	rules.Round(quota.Spec.Hard)
	rules.Round(quota.Status.Hard)
	rules.Round(quota.Status.Used)
}

func validateQuota(c *report.Collector, quota, old *corev1.ResourceQuota) {
	p, spec := report.Root("spec"), &quota.Spec
	quotaAmounts(c, p.Child("hard"), spec.Hard)
	var standard []corev1.ResourceName
	if len(spec.Scopes) > 0 || spec.ScopeSelector != nil {
		standard = slices.DeleteFunc(slices.Sorted(maps.Keys(spec.Hard)), func(name corev1.ResourceName) bool {
			return !pod.IsStandard(name) || name == corev1.ResourceStorage
		})
	}
	for i, scope := range spec.Scopes {
		quotaScope(c, p.Child("scopes").OddIndex(report.NoIndex, i), scope)
		scopeCovers(c, p.Child("scopes").OddIndex(report.NoIndex, i), scope, standard)
	}
	scopesAgree(c, p.Child("scopes"), spec.Scopes)
	if spec.ScopeSelector != nil {
		scopeSelector(c, p.Child("scopeSelector").Child("matchExpressions"), spec.ScopeSelector, standard)
	}
	if old != nil && !sets.New(spec.Scopes...).Equal(sets.New(old.Spec.Scopes...)) {
		rules.Immutable(c, p.Child("scopes"), spec.Scopes, old.Spec.Scopes)
	}
}

func quotaAmounts(c *report.Collector, p *report.Path, list corev1.ResourceList) {
	for name, amount := range rules.Sorted(list) {
		p := p.Key(string(name))
		if knownResource(c, p, name); name == corev1.ResourceStorage {
			c.Invalid(p, string(name), "use %q", corev1.ResourceRequestsStorage)
		}
		pod.ResourceAmount(c, p, name, amount)
	}
}

func quotaScope(c *report.Collector, p *report.Path, scope corev1.ResourceQuotaScope) {
	if known := quotaScopes(c); !slices.Contains(known, scope) {
		c.Invalid(p, string(scope), "use %s", report.Choices(known...))
	}
}

func quotaScopes(c *report.Collector) []corev1.ResourceQuotaScope {
	scopes := []corev1.ResourceQuotaScope{
		corev1.ResourceQuotaScopeTerminating, corev1.ResourceQuotaScopeNotTerminating,
		corev1.ResourceQuotaScopeBestEffort, corev1.ResourceQuotaScopeNotBestEffort,
		corev1.ResourceQuotaScopePriorityClass, corev1.ResourceQuotaScopeCrossNamespacePodAffinity,
	}
	if c.On(feature.AttributesClassScope) {
		scopes = append(scopes, corev1.ResourceQuotaScopeVolumeAttributesClass)
	}
	return scopes
}

// scopeCovers requires that a scope applies to each of Kubernetes' own resources that a quota limits.
func scopeCovers(c *report.Collector, p *report.Path, scope corev1.ResourceQuotaScope, standard []corev1.ResourceName) {
	covered := []corev1.ResourceName{
		corev1.ResourcePods, corev1.ResourceCPU, corev1.ResourceMemory,
		corev1.ResourceRequestsCPU, corev1.ResourceRequestsMemory, corev1.ResourceLimitsCPU, corev1.ResourceLimitsMemory,
	}
	switch {
	case !slices.Contains(quotaScopes(c), scope):
		return
	case scope == corev1.ResourceQuotaScopeBestEffort:
		covered = []corev1.ResourceName{corev1.ResourcePods}
	case scope == corev1.ResourceQuotaScopeVolumeAttributesClass:
		covered = []corev1.ResourceName{corev1.ResourcePersistentVolumeClaims, corev1.ResourceRequestsStorage}
	}
	for _, name := range standard {
		if !slices.Contains(covered, name) {
			c.Invalid(p, string(scope), "this scope does not apply to %q: move that to a quota of its own", name)
			return
		}
	}
}

func scopesAgree(c *report.Collector, p *report.Path, scopes []corev1.ResourceQuotaScope) {
	for _, scope := range []corev1.ResourceQuotaScope{corev1.ResourceQuotaScopeBestEffort, corev1.ResourceQuotaScopeTerminating} {
		if slices.Contains(scopes, scope) && slices.Contains(scopes, "Not"+scope) {
			c.Invalid(p, string(scope), "no pod is both %s and Not%[1]s: keep one", scope)
		}
	}
}

func scopeSelector(c *report.Collector, list *report.Path, selector *corev1.ScopeSelector, standard []corev1.ResourceName) {
	var scopes []corev1.ResourceQuotaScope
	for i, e := range selector.MatchExpressions {
		p := list.OddIndex(report.NoIndex, i)
		scopes = append(scopes, e.ScopeName)
		quotaScope(c, p.Child("scopeName"), e.ScopeName)
		scopeCovers(c, p, e.ScopeName, standard)

		hasValues := e.ScopeName == corev1.ResourceQuotaScopePriorityClass || e.ScopeName == corev1.ResourceQuotaScopeVolumeAttributesClass
		if !hasValues && slices.Contains(quotaScopes(c), e.ScopeName) && e.Operator != corev1.ScopeSelectorOpExists {
			c.Invalid(p.Child("operator"), string(e.Operator), `the scope %s has no values to compare: use "Exists"`, e.ScopeName)
		}
		switch e.Operator {
		case corev1.ScopeSelectorOpIn, corev1.ScopeSelectorOpNotIn:
			if len(e.Values) == 0 {
				c.Required(p.Child("values"), "give at least one value for the operator %s", e.Operator)
			}
		case corev1.ScopeSelectorOpExists, corev1.ScopeSelectorOpDoesNotExist:
			if len(e.Values) > 0 {
				c.Invalid(p.Child("values"), slices.Clone(e.Values), "the operator %s takes no values: remove them", e.Operator)
			}
		default:
			c.Invalid(p.Child("operator"), string(e.Operator), "use %s", report.Choices("In", "NotIn", "Exists", "DoesNotExist"))
		}
	}
	scopesAgree(c, list, scopes)
}

func warnQuota(c *report.Collector, quota, old *corev1.ResourceQuota) {
	if old != nil || !c.On(feature.QuotaRequestWarnings) {
		return
	}
	hard := quota.Spec.Hard
	for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourceEphemeralStorage} {
		requests := "requests." + name
		if _, ok := hard[requests]; !ok && name != corev1.ResourceEphemeralStorage {
			requests = name // the older spelling
		}
		request, hasRequest := hard[requests]
		if limit, hasLimit := hard["limits."+name]; hasRequest && hasLimit && pod.Exceeds(request, limit) {
			c.Warn(report.RequestAboveLimit, report.Root("spec").Child("hard").Key(string(requests)).ReportedAt(nil),
				"%s (%s) is above limits.%s (%s), so pods cannot use all of it: change one of the two", requests, quantity.Text(request), name, quantity.Text(limit))
		}
	}
}
