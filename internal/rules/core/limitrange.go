package core

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
	"github.com/kuberules/kuberules/internal/rules/pod"
	"github.com/kuberules/kuberules/internal/value/lists"
	"github.com/kuberules/kuberules/internal/value/names"
	"github.com/kuberules/kuberules/internal/value/quantity"
)

// LimitRange returns the rules of that kind.
func LimitRange() rules.Kind[*corev1.LimitRange] {
	return rules.Kind[*corev1.LimitRange]{
		Meta: meta.Kind{Namespaced: true}.Always,
		Write: rules.Write[*corev1.LimitRange]{
			Default: defaultLimitRange,
			Prepare: func(_ *report.Collector, limits, old *corev1.LimitRange) {
				if old == nil && meta.Name(&limits.ObjectMeta) == "" {
					limits.Name = StandInName
				}
			},
			Validate: validateLimitRange,
			Store:    func(_ *report.Collector, limits, _ *corev1.LimitRange) { rules.NilIfEmpty(limits, &limits.Spec.Limits) },
		},
		Storage: rules.Storage[*corev1.LimitRange]{
			Identify: func(limits *corev1.LimitRange) {
				if limits.Name == StandInName {
					limits.Name = string(limits.UID)
				}
			},
		},
	}
}

// StandInName stands for the random UUID that the server gives a LimitRange without a name.
const StandInName = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"

func defaultLimitRange(_ *feature.Set, limits *corev1.LimitRange) {
	for i := range limits.Spec.Limits {
		item := &limits.Spec.Limits[i]
		if item.Type == corev1.LimitTypeContainer {
			fillAmounts(&item.Default, item.Max, anyResource)
			fillAmounts(&item.DefaultRequest, item.Default, anyResource)
			fillAmounts(&item.DefaultRequest, item.Min, anyResource)
		}
		for _, list := range []corev1.ResourceList{item.Max, item.Min, item.Default, item.DefaultRequest, item.MaxLimitRequestRatio} {
			rules.Round(list)
		}
	}
}

func validateLimitRange(c *report.Collector, limits, _ *corev1.LimitRange) {
	var seen lists.Seen[corev1.LimitType]
	for i := range limits.Spec.Limits {
		item, p := &limits.Spec.Limits[i], report.Root("spec").Child("limits").Index(i)
		limitType(c, p.Child("type"), item.Type)
		if seen.Again(item.Type) {
			c.Duplicate(p.Child("type"), string(item.Type), "another entry has this type: merge the two")
		}
		limitItem(c, p, item)
	}
}

func limitType(c *report.Collector, p *report.Path, t corev1.LimitType) {
	standard := []corev1.LimitType{corev1.LimitTypeContainer, corev1.LimitTypePod, corev1.LimitTypePersistentVolumeClaim}
	c.QualifiedName(p, string(t))
	if names.IsQualifiedName(string(t)) && !strings.Contains(string(t), "/") && !slices.Contains(standard, t) {
		c.Invalid(p, string(t), "use %s, or a name under a domain", report.Choices(standard...))
	}
}

// limitList is one of the lists in an entry of a LimitRange.
type limitList struct {
	field   string
	amounts corev1.ResourceList
}

func limitItem(c *report.Collector, p *report.Path, item *corev1.LimitRangeItem) {
	least, most := limitList{"min", item.Min}, limitList{"max", item.Max}
	limit, request := limitList{"default", item.Default}, limitList{"defaultRequest", item.DefaultRequest}
	if item.Type == corev1.LimitTypePod {
		for _, list := range []*limitList{&limit, &request} {
			if len(list.amounts) > 0 {
				c.Forbidden(p.Child(list.field), "only containers get defaults: move this to an entry of the type Container")
			}
			list.amounts = nil
		}
	}
	for _, list := range []limitList{most, least, limit, request, {"maxLimitRequestRatio", item.MaxLimitRequestRatio}} {
		limitNames(c, p.Child(list.field), item.Type, list.amounts)
	}
	if item.Type == corev1.LimitTypePersistentVolumeClaim {
		_, hasMin := item.Min[corev1.ResourceStorage]
		if _, hasMax := item.Max[corev1.ResourceStorage]; !hasMin && !hasMax {
			c.Required(p.Odd(report.ClaimLimits), "give min.storage or max.storage")
		}
	}

	notAbove(c, p.Child("min"), least, most)
	notAbove(c, p.Child("defaultRequest"), least, request)
	notAbove(c, p.Child("defaultRequest"), request, most)
	notAbove(c, p.Child("defaultRequest"), request, limit)
	notAbove(c, p.Child("default"), least, limit)
	notAbove(c, p.Child("default"), limit, most)
	for name, amount := range rules.Sorted(request.amounts) {
		if other, ok := limit.amounts[name]; ok && !pod.CanOvercommit(name) && !quantity.Equal(amount, other) {
			c.Invalid(p.Child("defaultRequest").Key(string(name)), quantity.Text(amount), "%q cannot be overcommitted: use exactly the default limit, %s", name, quantity.Text(other))
		}
	}
	limitRatios(c, p.Child("maxLimitRequestRatio"), item)
}

func limitNames(c *report.Collector, p *report.Path, t corev1.LimitType, list corev1.ResourceList) {
	for name, amount := range rules.Sorted(list) {
		p := p.Key(string(name))
		rules.Amount(c, p, amount)
		if t == corev1.LimitTypeContainer || t == corev1.LimitTypePod {
			pod.ResourceName(c, p, name)
		} else {
			knownResource(c, p, name)
		}
	}
}

// knownResource requires a name that Kubernetes defines, or one under a domain.
func knownResource(c *report.Collector, p *report.Path, name corev1.ResourceName) {
	c.QualifiedName(p, string(name))
	if names.IsQualifiedName(string(name)) && !strings.Contains(string(name), "/") && !pod.IsStandard(name) {
		c.Invalid(p, string(name), `use one of Kubernetes' resources, such as "requests.cpu", or a name with a prefix, such as "count/jobs.batch"`)
	}
}

// notAbove requires each amount of low to be at most that of high. p is the list to blame.
func notAbove(c *report.Collector, p *report.Path, low, high limitList) {
	for name, amount := range rules.Sorted(low.amounts) {
		if bound, ok := high.amounts[name]; ok && pod.Exceeds(amount, bound) {
			c.Invalid(p.Key(string(name)), field.OmitValueType{}, "%s (%s) is above %s (%s): change one of the two", low.field, quantity.Text(amount), high.field, quantity.Text(bound))
		}
	}
}

func limitRatios(c *report.Collector, p *report.Path, item *corev1.LimitRangeItem) {
	for name, ratio := range rules.Sorted(item.MaxLimitRequestRatio) {
		if pod.Exceeds(*resource.NewQuantity(1, resource.DecimalSI), ratio) {
			c.Invalid(p.Key(string(name)), quantity.Text(ratio), "a limit is never below its request: use 1 or more")
		}
		least, hasMin := item.Min[name]
		if most, hasMax := item.Max[name]; hasMin && hasMax && exceedsQuotient(ratio, most, least) {
			c.Invalid(p.Key(string(name)), quantity.Text(ratio), "use at most max divided by min, %s/%s", quantity.Text(most), quantity.Text(least))
		}
	}
}

// exceedsQuotient reports whether ratio is above dividend/divisor. The server computes in
// thousandths if all three fit, and otherwise in whole numbers.
func exceedsQuotient(ratio, dividend, divisor resource.Quantity) bool {
	if quantity.Huge(ratio) || quantity.Huge(dividend) || quantity.Huge(divisor) {
		return false
	}
	if max(ratio.Value(), dividend.Value(), divisor.Value()) >= resource.MaxMilliValue {
		return float64(ratio.Value()) > float64(dividend.Value())/float64(divisor.Value())
	}
	return float64(ratio.MilliValue())/1000 > float64(dividend.MilliValue())/float64(divisor.MilliValue())
}
