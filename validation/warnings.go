package validation

import (
	"fmt"
	"slices"

	"github.com/kuberules/kuberules/endpoints"
	"github.com/kuberules/kuberules/flowschema"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules/meta"
	"github.com/kuberules/kuberules/statefulset"
)

// Warning is a finding that does not keep the server from storing an object.
type Warning struct {
	// Rule is a name that never changes, listed in docs/warnings.md.
	Rule   string
	Source Source
	// Field is the path of what the warning is about. It is empty where the server
	// names none, unless [ObjectPaths] is given.
	Field string
	// Message says what to do. It is one line, and its text may change.
	Message string
}

// String returns "field: message (rule)".
func (w Warning) String() string {
	if w.Field == "" {
		return fmt.Sprintf("%s (%s)", w.Message, w.Rule)
	}
	return fmt.Sprintf("%s: %s (%s)", report.Printable(w.Field), w.Message, w.Rule)
}

// Source says on whose authority a [Warning] is given.
type Source string

const (
	// SourceServer marks a warning that the API server gives too.
	SourceServer Source = "server"
	// SourceReference marks what the API reference demands and the server lets through.
	SourceReference Source = "reference"
	// SourceAdvice marks what is stored, and then cannot work or will hurt.
	SourceAdvice Source = "advice"
)

// Object is any of the three kinds.
type Object interface {
	*endpoints.Endpoints | *statefulset.StatefulSet | *flowschema.FlowSchema
}

// Warnings returns the warnings for a new object, valid or not, in a fixed order.
// Those that [Strict] makes errors of are left out. Nil has none.
func Warnings[T Object](obj T, opts ...Option) []Warning {
	return UpdateWarnings(obj, nil, opts...)
}

// UpdateWarnings is [Warnings] for a replacement of old. If old is nil, the object
// is new.
func UpdateWarnings[T Object](obj, old T, opts ...Option) []Warning {
	if obj == nil {
		return nil
	}
	r := start(opts)
	switch obj := any(obj).(type) {
	case *endpoints.Endpoints:
		r.warnEndpoints(obj)
		return warnings(r, obj, any(old).(*endpoints.Endpoints), endpointsBreaches)
	case *statefulset.StatefulSet:
		old := any(old).(*statefulset.StatefulSet)
		r.warnStatefulSet(obj, old)
		return warnings(r, obj, old, statefulSetBreaches)
	case *flowschema.FlowSchema:
		r.warnFlowSchema(obj)
		return warnings(r, obj, any(old).(*flowschema.FlowSchema), flowSchemaBreaches)
	}
	return nil
}

// StatusUpdateWarnings is [UpdateWarnings] for a replacement of the status, which
// Endpoints do not have.
func StatusUpdateWarnings[T Object](obj, old T, opts ...Option) []Warning {
	if obj == nil {
		return nil
	}
	r := start(opts)
	switch obj := any(obj).(type) {
	case *statefulset.StatefulSet:
		meta.Warn(&r.Collector, &obj.ObjectMeta)
		return warnings(r, obj, any(old).(*statefulset.StatefulSet), statefulSetStatusBreaches)
	case *flowschema.FlowSchema:
		meta.Warn(&r.Collector, &obj.ObjectMeta)
		return warnings(r, obj, any(old).(*flowschema.FlowSchema), flowSchemaStatusBreaches)
	}
	return nil
}

// warnings returns those that r has collected, and then the object's breaches.
func warnings[T any](r *run, obj, old *T, find breachFinder[T]) []Warning {
	_, tolerated := breaches(r.options, obj, old, find)
	return r.export(append(r.Warnings, tolerated...))
}

func (r *run) export(found []report.Warning) []Warning {
	var warnings []Warning
	for _, w := range found {
		if source, rule := w.Rule.Split(); !slices.Contains(r.options.Silenced, rule) {
			warnings = append(warnings, Warning{Rule: rule, Source: Source(source), Field: w.Field, Message: w.Message})
		}
	}
	return warnings
}
