package meta

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberules/kuberules/internal/report"
)

// Selector checks a label selector, which may be nil.
func Selector(c *report.Collector, p *report.Path, selector *metav1.LabelSelector) {
	SelectorShape(c, p, selector)
	SelectorValues(c, p, selector)
}

// UpdatedSelector is [Selector], but skips the values if old, which may be nil, has a
// fault already. It reports whether the selector can be read.
func UpdatedSelector(c *report.Collector, p *report.Path, selector, old *metav1.LabelSelector) bool {
	switch {
	case IsValidSelector(selector):
		return true
	case IsValidSelector(old):
		Selector(c, p, selector)
	default:
		SelectorShape(c, p, selector)
	}
	return false
}

// IsValidSelector reports whether [Selector] finds no fault. An update of an object whose selector
// has one usually skips [SelectorValues].
func IsValidSelector(selector *metav1.LabelSelector) bool {
	var c report.Collector
	Selector(&c, nil, selector)
	return len(c.Errors) == 0
}

// SelectorShape checks all of a selector but the values in its expressions,
// which older servers did not look at.
func SelectorShape(c *report.Collector, p *report.Path, selector *metav1.LabelSelector) {
	if selector == nil {
		return
	}
	Labels(c, p.Child("matchLabels"), selector.MatchLabels)
	for i, expression := range selector.MatchExpressions {
		p := p.Child("matchExpressions").Index(i)
		c.QualifiedName(p.Child("key"), expression.Key)
		if !SetOperator(c, p, string(expression.Operator), expression.Values) {
			c.Invalid(p.Child("operator"), string(expression.Operator), "use %s", report.Choices("In", "NotIn", "Exists", "DoesNotExist"))
		}
	}
}

// SelectorValues checks the values in a selector's expressions.
func SelectorValues(c *report.Collector, p *report.Path, selector *metav1.LabelSelector) {
	if selector == nil {
		return
	}
	for i, expression := range selector.MatchExpressions {
		for j, value := range expression.Values {
			c.LabelValue(p.Child("matchExpressions").Index(i).Child("values").Index(j), value)
		}
	}
}

// SetOperator checks that the expression at p has values if and only if its
// operator takes them. It returns false for an operator that it does not know.
func SetOperator(c *report.Collector, p *report.Path, operator string, values []string) bool {
	switch metav1.LabelSelectorOperator(operator) {
	case metav1.LabelSelectorOpIn, metav1.LabelSelectorOpNotIn:
		if len(values) == 0 {
			c.Required(p.Child("values"), "the operator %s needs at least one value", operator)
		}
	case metav1.LabelSelectorOpExists, metav1.LabelSelectorOpDoesNotExist:
		if len(values) > 0 {
			c.Forbidden(p.Child("values"), "the operator %s takes no values: remove them", operator)
		}
	default:
		return false
	}
	return true
}

// Selects reports whether a valid selector matches labels. Nil matches nothing.
// It is apimachinery's LabelSelectorAsSelector and Matches, without building
// and validating the selector again.
func Selects(selector *metav1.LabelSelector, labels map[string]string) bool {
	if selector == nil {
		return false
	}
	for key, want := range selector.MatchLabels {
		if value, ok := labels[key]; !ok || value != want {
			return false
		}
	}
	for _, expression := range selector.MatchExpressions {
		value, found := labels[expression.Key]
		if len(expression.Values) > 0 {
			found = found && slices.Contains(expression.Values, value)
		}
		wanted := expression.Operator == metav1.LabelSelectorOpIn || expression.Operator == metav1.LabelSelectorOpExists
		if found != wanted {
			return false
		}
	}
	return true
}
