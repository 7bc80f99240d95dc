package rules

import (
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kuberules/kuberules/internal/report"
)

// IntOrPercent requires a number of pods that is not negative, or a percentage of them.
func IntOrPercent(c *report.Collector, p *report.Path, value intstr.IntOrString) {
	if value.Type != intstr.String {
		c.NotNegative(p, int64(value.IntVal))
	} else if _, ok := Percent(value); !ok {
		c.Invalid(p, value.StrVal, `use a percentage such as "25%%", or a number without quotes`)
	}
}

// IntOrPercentUpTo100 is [IntOrPercent] where more than all pods makes no sense.
func IntOrPercentUpTo100(c *report.Collector, p *report.Path, value intstr.IntOrString) {
	IntOrPercent(c, p, value)
	if percent, _ := Percent(value); percent > 100 {
		c.Invalid(p, value.StrVal, `use at most "100%%"`)
	}
}

// Percent returns the number in a value such as "25%", or the largest int if it overflows.
func Percent(value intstr.IntOrString) (percent int, ok bool) {
	digits, ok := strings.CutSuffix(value.StrVal, "%")
	if value.Type != intstr.String || !ok || digits == "" || strings.ContainsFunc(digits, func(r rune) bool { return r < '0' || r > '9' }) {
		return 0, false
	}
	percent, _ = strconv.Atoi(digits)
	return percent, true
}

// IsZeroPods reports whether the server takes value for zero, as it does any text that is no number.
func IsZeroPods(value intstr.IntOrString) bool {
	if percent, ok := Percent(value); ok {
		return percent == 0
	}
	return value.IntValue() == 0
}
