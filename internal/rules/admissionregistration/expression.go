// Package admissionregistration holds the rules for webhook configurations, and for
// admission policies and their bindings. It links no CEL: a [Compiler] is handed in.
package admissionregistration

import (
	"fmt"
	"slices"
	"strings"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
)

// Purpose is what an expression is for. It decides what it can read, and the type of its result.
type Purpose int

// The purposes.
const (
	MatchCondition Purpose = iota
	Variable
	Validation
	Message
	AuditAnnotation
	JSONPatch
	ApplyConfiguration
	// FieldPath is no CEL, but the JSONPath of a field.
	FieldPath
)

// Expression is some CEL in an object.
type Expression struct {
	Purpose Purpose
	// Name is that of a variable.
	Name, Text string
	// Params is set if the policy has a paramKind.
	Params bool
	// Stored is set if the old object has it too. It may then use what is too new for a new one.
	Stored bool
}

// A Compiler returns the function that compiles the expressions of one object, in order,
// and remembers its variables. The error of that is the user's fault.
type Compiler func(on *feature.Set) func(Expression) error

// expressions checks the CEL of one object.
type expressions struct {
	*report.Collector
	// compile is nil if expressions are not to be compiled.
	compile func(Expression) error
	params  bool
	// stored are the texts in the old object.
	stored sets.Set[string]
}

func newExpressions(c *report.Collector, compiler Compiler, stored []string) expressions {
	x := expressions{Collector: c}
	if compiler != nil {
		x.compile, x.stored = compiler(&c.Features), sets.New(stored...)
	}
	return x
}

// require checks an expression that must be given.
func (x expressions) require(p *report.Path, e Expression) {
	if strings.TrimSpace(e.Text) == "" {
		x.Required(p, "give a CEL expression")
		return
	}
	if x.compile == nil {
		return
	}
	e.Params, e.Stored = x.params, x.stored.Has(e.Text)
	if err := x.compile(e); err != nil {
		x.Invalid(p, e.Text, "%v", err)
	}
}

func (x expressions) matchConditions(p *report.Path, conditions []admissionregistrationv1.MatchCondition) {
	const maxConditions = 64
	rules.AtMost(x.Collector, p, len(conditions), maxConditions)
	names := map[string]bool{}
	for i, condition := range conditions {
		p := p.Index(i)
		x.require(p.Child("expression"), Expression{Purpose: MatchCondition, Text: strings.TrimSpace(condition.Expression)})
		if !x.Present(p.Child("name"), condition.Name, "the condition a name") {
			continue
		}
		x.QualifiedName(p.Child("name"), condition.Name)
		if names[condition.Name] {
			x.Duplicate(p.Child("name"), condition.Name, "give each condition its own name")
		}
		names[condition.Name] = true
	}
}

func conditionTexts(conditions []admissionregistrationv1.MatchCondition) (texts []string) {
	for _, condition := range conditions {
		texts = append(texts, condition.Expression)
	}
	return texts
}

func (x expressions) variables(p *report.Path, variables []admissionregistrationv1.Variable) {
	for i, variable := range variables {
		p := p.Index(i)
		if strings.TrimSpace(variable.Name) == "" {
			x.Required(p.Child("name"), "give the variable a name")
		} else if err := checkIdentifier(variable.Name); err != nil {
			x.Invalid(p.Child("name"), variable.Name, "%v", err)
		}
		x.require(p.Child("expression"), Expression{Purpose: Variable, Name: variable.Name, Text: variable.Expression})
	}
}

func checkIdentifier(name string) error {
	const (
		letters  = "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
		reserved = "as break const continue else false for function if import in let loop namespace null package return true var void while"
	)
	if strings.IndexAny(name, letters) != 0 || strings.Trim(name, letters+"0123456789") != "" {
		return fmt.Errorf("use letters, digits and %q, and no digit first", "_")
	}
	if slices.Contains(strings.Fields(reserved), name) {
		return fmt.Errorf("CEL reserves %q: use another name", name)
	}
	return nil
}
