package rules

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/release/feature"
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

// Conditions checks a list of standard conditions. It does not use apimachinery's check, whose answers follow the importer's version of that module.
func Conditions(c *report.Collector, p *report.Path, list []metav1.Condition) {
	seen := map[string]bool{}
	for i := range list {
		p, kind := p.Index(i), list[i].Type
		if seen[kind] {
			at := p.Child("type")
			if c.On(feature.ConditionsByKey) {
				at = p.OddKey(report.NoField, "type")
			}
			c.Duplicate(at, kind, "an earlier condition has this type: keep one")
		}
		seen[kind] = true
		condition(c, p, &list[i])
	}
}

func condition(c *report.Collector, p *report.Path, condition *metav1.Condition) {
	const maxReason, maxMessage = 1024, 32 << 10
	if !c.On(feature.ConditionsByKey) || c.Present(p.Child("type"), condition.Type, "the condition's type") {
		c.QualifiedName(p.Child("type"), condition.Type)
	}
	if !c.On(feature.ConditionsByKey) || c.Present(p.Child("status"), string(condition.Status), "the condition's status") {
		report.OneOf(c, p.Child("status"), condition.Status, metav1.ConditionTrue, metav1.ConditionFalse, metav1.ConditionUnknown)
	}
	c.NotNegative(p.Child("observedGeneration"), condition.ObservedGeneration)
	if condition.LastTransitionTime.IsZero() {
		c.Required(p.Child("lastTransitionTime"), "give the time at which the status last changed")
	}
	ConditionReason(c, p.Child("reason"), condition.Reason, maxReason)
	if len(condition.Message) > maxMessage {
		c.TooLong(p.Child("message"), len(condition.Message), maxMessage)
	}
}
