package validation

import (
	"cmp"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/flowschema"
	"github.com/kuberules/kuberules/internal/changes"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

func flowSchemaMeta() meta.Kind { return meta.Kind{Generations: true} }

// FlowSchema returns the errors for a new FlowSchema, of any version.
func FlowSchema(schema *flowschema.FlowSchema, opts ...Option) field.ErrorList {
	if schema == nil {
		return nilObject(nil)
	}
	r := start(opts)
	flowSchemaMeta().Create(&r.Collector, &schema.ObjectMeta)
	r.flowSchemaSpec(schema.Name, &schema.Spec)
	r.finishCreate(&schema.ObjectMeta)
	return verdict(r, schema, nil, flowSchemaBreaches)
}

// FlowSchemaUpdate returns the errors for replacing old with schema.
func FlowSchemaUpdate(schema, old *flowschema.FlowSchema, opts ...Option) field.ErrorList {
	if schema == nil || old == nil {
		return nilObject(nil)
	}
	r := start(opts)
	flowSchemaMeta().Update(&r.Collector, &schema.ObjectMeta, &old.ObjectMeta)
	r.flowSchemaSpec(schema.Name, &schema.Spec)
	r.flowSchemaStatus(&old.Status) // the server keeps it, and checks it again
	return verdict(r, schema, old, flowSchemaBreaches)
}

// FlowSchemaStatusUpdate returns the errors for giving old the status of schema.
// The server ignores the rest of schema, its metadata included.
func FlowSchemaStatusUpdate(schema, old *flowschema.FlowSchema, opts ...Option) field.ErrorList {
	if schema == nil || old == nil {
		return nilObject(nil)
	}
	r := start(opts)
	meta.Kept(&r.Collector, &old.ObjectMeta)
	r.flowSchemaStatus(&schema.Status)
	return verdict(r, schema, old, flowSchemaStatusBreaches)
}

func (r *run) flowSchemaSpec(name string, spec *flowschema.Spec) {
	p := report.Root("spec")
	precedence := cmp.Or(spec.MatchingPrecedence, flowschema.DefaultPrecedence)
	r.InRange(p.Child("matchingPrecedence"), int64(precedence), int64(flowschema.MinPrecedence), int64(flowschema.MaxPrecedence))
	if precedence == flowschema.MinPrecedence && name != flowschema.Exempt {
		r.Invalid(p.Child("matchingPrecedence"), precedence, "only the schema %q may come first: use 2 or more", flowschema.Exempt)
	}
	if method := spec.DistinguisherMethod; method != nil {
		report.OneOf(&r.Collector, p.Child("distinguisherMethod").Child("type"), method.Type, flowschema.ByUser, flowschema.ByNamespace)
	}
	level := p.Child("priorityLevelConfiguration").Child("name")
	if r.Present(level, spec.PriorityLevelConfiguration.Name, "the name of a priority level") {
		r.DNSSubdomain(level, spec.PriorityLevelConfiguration.Name)
	}
	for i := range spec.Rules {
		r.rule(p.Child("rules").Index(i), &spec.Rules[i])
	}
	if name == flowschema.Exempt || name == flowschema.CatchAll {
		r.mandatorySpec(p, name, *spec)
	}
}

func (r *run) mandatorySpec(p *report.Path, name string, spec flowschema.Spec) {
	spec.MatchingPrecedence = cmp.Or(spec.MatchingPrecedence, flowschema.DefaultPrecedence)
	for _, builtin := range flowschema.Builtin() {
		if builtin.Name != name {
			continue
		}
		var differ changes.Differ
		if changes.Compare(&differ, field.NewPath("spec"), builtin.Spec, spec); len(differ.Changes) > 0 {
			r.Invalid(p, field.OmitValueType{}, "the schema %q must keep its built-in spec: use another name, or undo %s", name, describe(differ.Changes))
		}
	}
}

func (r *run) flowSchemaStatus(status *flowschema.Status) {
	seen := map[flowschema.ConditionType]bool{}
	for i, condition := range status.Conditions {
		p := report.Root("status").Child("conditions").Index(i).Child("type")
		r.Present(p, string(condition.Type), "the condition a type")
		if seen[condition.Type] {
			r.Duplicate(p, string(condition.Type), "another condition has this type: keep one")
		}
		seen[condition.Type] = true
	}
}
