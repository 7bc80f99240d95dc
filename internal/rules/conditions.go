package rules

import (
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
