package bundle

import (
	"slices"
	"strings"

	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/value/rawjson"
)

// A findingFilter drops the remarks about one object that are not to be reported. One goroutine uses it at a time.
type findingFilter struct {
	// silenced are the rules in the object's annotation, and used those of them that have dropped a remark.
	silenced, used []string
	// allowsUnknownFields is set if Argo CD lets the server drop unknown fields, and skipsVariables if Flux fills in no variables.
	allowsUnknownFields, skipsVariables bool

	// unresolved is nil for an object without variables and encrypted values.
	unresolved func() *unresolved
	// droppedForUnresolved is set once a remark is dropped for an unresolved value.
	droppedForUnresolved bool
}

func newFilter(metadata rawjson.Value) *findingFilter {
	annotations := metadata.Get("annotations")
	return &findingFilter{
		silenced:            strings.Fields(strings.ReplaceAll(annotations.Get(SilenceAnnotation).Text(), ",", " ")),
		allowsUnknownFields: listsAny(annotations.Get(argoOptions).Text(), "validate=false"),
		skipsVariables:      fluxPoliciesOf(metadata).has("substitute", "disabled"),
	}
}

// filtered returns the remarks that are to be reported. It may change its argument.
func (s subject) filtered(remarks []remark) []remark {
	c := s.filter
	if c == nil {
		return remarks
	}
	return slices.DeleteFunc(remarks, func(m remark) bool {
		switch {
		case c.allowsUnknownFields && m.rule == report.UnknownField.Name():
		case s.mayBeDueToUnresolved(m):
			c.droppedForUnresolved = true
		case slices.Contains(c.silenced, m.rule) && slices.Contains(Rules(), m.rule):
			c.used = append(c.used, m.rule)
		default:
			return false
		}
		return true
	})
}

// keepFilter keeps what the end of the run needs of an object's filter.
func (r *run) keepFilter(v *verdict) {
	if c := v.filter; c != nil && (c.unresolved != nil || len(c.silenced) > 0) {
		r.withFilters = append(r.withFilters, v.subject)
	}
}

// verdictOf returns the outcome of a document that is not decoded, with its findings. If
// the filter drops them all, the document is not judged.
func (s subject) verdictOf(o outcome, remarks ...remark) (outcome, []Finding) {
	findings := s.findings(remarks)
	if len(findings) == 0 {
		return otherKind, nil
	}
	return o, findings
}
