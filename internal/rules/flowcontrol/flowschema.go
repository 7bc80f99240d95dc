package flowcontrol

import (
	"cmp"

	flowcontrolv1 "k8s.io/api/flowcontrol/v1"

	"github.com/kuberules/kuberules/flowschema"
	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/flowcontrol/schemaspec"
	"github.com/kuberules/kuberules/internal/rules/meta"
	"github.com/kuberules/kuberules/internal/value/lists"
)

// FlowSchema returns the rules of that kind, which are the same in each version.
func FlowSchema() rules.Kind[*flowschema.FlowSchema] {
	return rules.Kind[*flowschema.FlowSchema]{
		Meta: meta.Kind{Generations: true}.Always,
		Write: rules.Write[*flowschema.FlowSchema]{
			Default:  DefaultFlowSchema,
			Validate: validateFlowSchema,
			Warn:     warnFlowSchema,
			Breaches: flowSchemaBreaches,
			Store:    storeFlowSchema,
			AsSent:   true,
		},
		Status: &rules.Status[*flowschema.FlowSchema]{
			Copy:          func(to, from *flowschema.FlowSchema) { to.Status = from.Status },
			KeepsMetadata: true,
			Validate:      func(c *report.Collector, schema, _ *flowschema.FlowSchema) { flowSchemaStatus(c, &schema.Status) },
			Breaches:      flowSchemaStatusBreaches,
		},
	}
}

// DefaultFlowSchema sets the precedence if it is 0.
func DefaultFlowSchema(_ *feature.Set, schema *flowschema.FlowSchema) {
	rules.Fill(&schema.Spec.MatchingPrecedence, flowschema.DefaultPrecedence)
}

// storeFlowSchema clears the one empty list that shows in JSON: the store does not tell it from none.
func storeFlowSchema(_ *report.Collector, schema, _ *flowschema.FlowSchema) {
	for _, rule := range schema.Spec.Rules {
		for i := range rule.ResourceRules {
			rules.NilIfEmpty(schema, &rule.ResourceRules[i].Namespaces)
		}
	}
}

func validateFlowSchema(c *report.Collector, schema, old *flowschema.FlowSchema) {
	flowSchemaSpec(c, schema.Name, &schema.Spec)
	if old != nil {
		flowSchemaStatus(c, &old.Status) // the server keeps it, and checks it again
	}
}

func flowSchemaSpec(c *report.Collector, name string, spec *flowschema.Spec) {
	p := report.Root("spec")
	schemaspec.Precedence(c, p.Child("matchingPrecedence"), cmp.Or(spec.MatchingPrecedence, flowschema.DefaultPrecedence), name)
	if method := spec.DistinguisherMethod; method != nil {
		schemaspec.Distinguisher(c, p.Child("distinguisherMethod").Child("type"), flowcontrolv1.FlowDistinguisherMethodType(method.Type))
	}
	schemaspec.Level(c, p.Child("priorityLevelConfiguration").Child("name"), spec.PriorityLevelConfiguration.Name)
	for i := range spec.Rules {
		checkRule(c, p.Child("rules").Index(i), &spec.Rules[i])
	}
	if name == flowschema.Exempt || name == flowschema.CatchAll {
		mandatorySpec(c, name, *spec)
	}
}

func checkRule(c *report.Collector, p *report.Path, rule *flowschema.Rule) {
	schemaspec.Subjects(c, p.Child("subjects"), len(rule.Subjects))
	for i, s := range rule.Subjects {
		schemaspec.Subject(c, p.Child("subjects").Index(i), flowcontrolv1.Subject{
			Kind:           flowcontrolv1.SubjectKind(s.Kind),
			User:           (*flowcontrolv1.UserSubject)(s.User),
			Group:          (*flowcontrolv1.GroupSubject)(s.Group),
			ServiceAccount: (*flowcontrolv1.ServiceAccountSubject)(s.ServiceAccount),
		})
	}
	schemaspec.Targets(c, p, len(rule.ResourceRules)+len(rule.NonResourceRules))
	for i := range rule.ResourceRules {
		schemaspec.ResourceRule(c, p.Child("resourceRules").Index(i), (*flowcontrolv1.ResourcePolicyRule)(&rule.ResourceRules[i]))
	}
	for i := range rule.NonResourceRules {
		schemaspec.NonResourceRule(c, p.Child("nonResourceRules").Index(i), (*flowcontrolv1.NonResourcePolicyRule)(&rule.NonResourceRules[i]))
	}
}

func mandatorySpec(c *report.Collector, name string, spec flowschema.Spec) {
	spec.MatchingPrecedence = cmp.Or(spec.MatchingPrecedence, flowschema.DefaultPrecedence)
	for _, builtin := range flowschema.Builtin() {
		if builtin.Name == name {
			keepBuiltin(c, "schema", name, spec, builtin.Spec)
		}
	}
}

func flowSchemaStatus(c *report.Collector, status *flowschema.Status) {
	var types lists.Seen[string]
	for i, condition := range status.Conditions {
		conditionType(c, i, string(condition.Type), &types)
	}
}
