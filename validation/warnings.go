package validation

import (
	"slices"

	"github.com/kuberules/kuberules/endpoints"
	"github.com/kuberules/kuberules/flowschema"
	"github.com/kuberules/kuberules/internal/options"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/value/lists"
	"github.com/kuberules/kuberules/statefulset"
)

// Warning is a finding that does not keep the server from storing an object.
type Warning struct {
	// Rule is a name that never changes, listed in docs/rules.md.
	Rule   string
	Source Source
	// Field is the path of what the warning is about. It is empty where the server
	// names none, unless [ObjectPaths] is given.
	Field string
	// Message says what to do. It is one line, and its text may change.
	Message string
}

// String returns "field: message (rule)".
func (w Warning) String() string { return report.Line(w.Field, w.Message, w.Rule) }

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

// Rules returns every value of [Warning.Rule], sorted.
func Rules() []string {
	names := lists.Map(report.Rules(), report.Rule.Name)
	slices.Sort(names)
	return names
}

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
	return warnings(request.Update, obj, old, opts)
}

// StatusUpdateWarnings is [UpdateWarnings] for a replacement of the status, which
// Endpoints do not have.
func StatusUpdateWarnings[T Object](obj, old T, opts ...Option) []Warning {
	return warnings(request.UpdateStatus, obj, old, opts)
}

func warnings[T Object](op request.Operation, obj, old T, opts []Option) []Warning {
	if obj == nil {
		return nil
	}
	var before rules.Object
	if old != nil {
		before = any(old).(rules.Object)
	}
	return report.Export[Warning](request.Warnings(op, any(obj).(rules.Object), before, options.Apply(opts)))
}
