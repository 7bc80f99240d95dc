package rules

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/report"
)

// NilOrNotNegative requires 0 or more in an optional field.
func NilOrNotNegative[N int32 | int64](c *report.Collector, p *report.Path, n *N) {
	if n != nil {
		c.NotNegative(p, int64(*n))
	}
}

// AtMost limits the length of a list with an error of the type TooMany, and reports whether it is short enough.
func AtMost(c *report.Collector, p *report.Path, count, limit int) bool {
	if count > limit {
		c.Error(field.ErrorTypeTooMany, p, count, "keep at most %d entries", limit)
	}
	return count <= limit
}
