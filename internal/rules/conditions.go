package rules

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/report"
)

// ConditionStatusBreach reports a condition's status that the API reference does not list.
func ConditionStatusBreach[T, S ~string](c *report.Collector, p *report.Path, conditionType T, status S) {
	switch status {
	case "True", "False", "Unknown":
	case "":
		c.Breach(report.ConditionStatus, field.ErrorTypeRequired, p, "",
			`condition %q has no status: use "True", "False" or "Unknown"`, conditionType).About(string(conditionType))
	default:
		c.Breach(report.ConditionStatus, field.ErrorTypeNotSupported, p, string(status),
			`condition %q has the status %q: use "True", "False" or "Unknown"`, conditionType, status).About(string(conditionType), string(status))
	}
}

// ConditionReason requires a word of at most limit bytes that a program can tell a condition's cause by.
func ConditionReason(c *report.Collector, p *report.Path, reason string, limit int) {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	isWord := strings.IndexAny(reason, letters) == 0 && strings.Trim(reason, letters+"0123456789_,:") == "" && strings.TrimRight(reason, ",:") == reason
	if c.Present(p, reason, `a reason, such as "TooSlow"`) && !isWord {
		c.Invalid(p, reason, `use letters, digits and "_", with a letter first; "," and ":" may stand between them`)
	}
	if len(reason) > limit {
		c.TooLong(p, len(reason), limit)
	}
}
