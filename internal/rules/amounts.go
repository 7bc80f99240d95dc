package rules

import (
	"iter"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/value/quantity"
)

// Round rounds each amount up to thousandths, as the server does in any resource list.
func Round(list corev1.ResourceList) {
	for name, amount := range list {
		if !quantity.Huge(amount) && !amount.RoundUp(resource.Milli) { // false: it was not exact
			list[name] = amount
		}
	}
}

// Sorted yields the entries of a resource list in the order of their names.
func Sorted(list corev1.ResourceList) iter.Seq2[corev1.ResourceName, resource.Quantity] {
	return func(yield func(corev1.ResourceName, resource.Quantity) bool) {
		for _, name := range slices.Sorted(maps.Keys(list)) {
			if !yield(name, list[name]) {
				return
			}
		}
	}
}

// Amount returns a quantity as the server would store it, unless it is too large
// to compute with.
func Amount(c *report.Collector, p *report.Path, q resource.Quantity) (resource.Quantity, bool) {
	stored, ok := quantity.Stored(q)
	if !ok {
		c.Invalid(p, quantity.Text(q), "use an exponent of at most three digits")
	}
	return stored, ok
}

// NotNegativeAmount requires 0 or more in a quantity, which may be nil.
func NotNegativeAmount(c *report.Collector, p *report.Path, amount *resource.Quantity) {
	if amount != nil && amount.Sign() < 0 {
		c.Invalid(p, quantity.Text(*amount), "use 0 or more")
	}
}

// WarnFractions warns of each of these resources that is not a whole number of bytes.
func WarnFractions(c *report.Collector, p *report.Path, list corev1.ResourceList, inBytes ...corev1.ResourceName) {
	for _, name := range inBytes {
		q, ok := list[name]
		if !ok {
			continue
		}
		if q, _ = quantity.Stored(q); !quantity.Whole(q) {
			c.Warn(report.FractionalBytes, p.Key(string(name)),
				`the server does not read %s as whole bytes: use a whole number below 9P, and mind that "m" is a thousandth and "M" a million`, quantity.Text(q))
		}
	}
}
