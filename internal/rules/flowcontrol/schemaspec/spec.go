// Package schemaspec holds the rules for the parts of a FlowSchema's spec.
//
// They are apart from package flowcontrol, and on k8s.io/api's types, so that package
// flowschema can guard its algorithms with the very rules that validation applies.
package schemaspec

import (
	flowcontrolv1 "k8s.io/api/flowcontrol/v1"

	"github.com/kuberules/kuberules/internal/report"
)

const wildcard = flowcontrolv1.NameAll

// Precedence checks the defaulted matchingPrecedence of the schema with the given name.
func Precedence(c *report.Collector, p *report.Path, precedence int32, schema string) {
	const first, exempt = 1, flowcontrolv1.FlowSchemaNameExempt
	c.InRange(p, int64(precedence), first, int64(flowcontrolv1.FlowSchemaMaxMatchingPrecedence))
	if precedence == first && schema != exempt {
		c.Invalid(p, precedence, "only the schema %q may come first: use 2 or more", exempt)
	}
}

// Distinguisher checks the type of a distinguisherMethod.
func Distinguisher(c *report.Collector, p *report.Path, method flowcontrolv1.FlowDistinguisherMethodType) {
	report.OneOf(c, p, method, flowcontrolv1.FlowDistinguisherMethodByUserType, flowcontrolv1.FlowDistinguisherMethodByNamespaceType)
}

// Level checks the name of the priority level.
func Level(c *report.Collector, p *report.Path, name string) {
	c.RequiredDNSSubdomain(p, name, "the name of a priority level")
}

// Subjects checks how many subjects a rule has.
func Subjects(c *report.Collector, p *report.Path, count int) {
	if count == 0 {
		c.Required(p, "give at least one subject")
	}
}

// Targets checks how many resource and non-resource rules a rule has together.
func Targets(c *report.Collector, p *report.Path, count int) {
	if count == 0 {
		c.Required(p, "give resourceRules or nonResourceRules")
	}
}
