package bundle

import (
	"fmt"
	"slices"

	"github.com/kuberules/kuberules/internal/codec"
	"github.com/kuberules/kuberules/internal/report"
)

// A subject is what findings are about: a document, and the way to its positions.
type subject struct {
	file                  *file
	source                *codec.Source
	kind, namespace, name string
	// filter is nil for a document that is no object.
	filter *findingFilter
}

// A remark is a finding that has no place yet. Placing one costs more than making it.
type remark struct {
	severity             Severity
	rule, field, message string
	// leftOut, if set, is the number of findings that the remark stands for.
	leftOut int
	// besideVariables is set for a change in the text around some variables, which no value of theirs undoes.
	besideVariables bool
	// at, if set, is the position.
	at codec.Position
}

// The most bytes of a name, and of a path or a message, that a finding holds.
const maxName, maxText = 300, 2000

// findings places the first [MaxFindings] remarks, the gravest first if there are more, and counts the rest.
func (s subject) findings(remarks []remark) []Finding {
	if remarks = s.filtered(remarks); len(remarks) > MaxFindings {
		order := []Severity{Error, Warning, Note}
		slices.SortStableFunc(remarks, func(a, b remark) int { return slices.Index(order, a.severity) - slices.Index(order, b.severity) })
		rest, count := remarks[MaxFindings:], 0
		for _, r := range rest {
			count += max(r.leftOut, 1)
		}
		rest[0] = remark{severity: rest[0].severity, rule: ruleLeftOut, message: fmt.Sprintf("%d more findings about this object are left out", count)}
		remarks = remarks[:MaxFindings+1]
	}
	var findings []Finding
	for _, r := range remarks {
		findings = append(findings, s.finding(r))
	}
	return findings
}

func (s subject) finding(r remark) Finding {
	field, message := r.field, r.message
	if s.file.err == nil {
		field, message = s.source.Redact(field, message)
	}
	f := Finding{
		File: s.file.name, Severity: r.severity, Rule: r.rule,
		Kind: s.shown(s.kind), Namespace: s.shown(s.namespace), Name: s.shown(s.name),
		Field: report.Shorten(field, maxText), Message: report.Shorten(message, maxText),
	}
	if s.file.built != nil {
		return s.placeBuilt(f, r)
	}
	if s.file.values || s.file.err != nil {
		return f
	}
	if r.at.Line == 0 {
		r.at = s.source.Position(r.field)
	}
	f.Line, f.Column, f.Template = r.at.Line, r.at.Column, s.source.Template()
	f.Excerpt.Text, f.Excerpt.Column = s.source.Excerpt(r.at)
	return f
}

// shown returns the kind, the namespace or the name of s as a report has it.
func (s subject) shown(name string) string { return report.Shorten(s.source.RedactName(name), maxName) }
