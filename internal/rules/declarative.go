package rules

import (
	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
)

// DeclarativeValidation reports whether the server enforces the rules that k8s.io/api's tags declare
// as beta. They run beside its other rules, and do not stop where those do.
func DeclarativeValidation(c *report.Collector) bool {
	return c.On(feature.DeclaredRules) && c.On(feature.DeclarativeValidationBeta)
}
