package bundle

import (
	"fmt"
	"strings"

	"github.com/kuberules/kuberules/internal/report"
)

// Severity says how much a [Finding] matters.
type Severity string

const (
	// Error means that the install fails, destroys data, or cannot be read.
	Error Severity = "error"
	// Warning means that it is accepted, and will probably not do what is meant.
	Warning Severity = "warning"
	// Note is the severity of [Report.Notes].
	Note Severity = "note"
)

// MaxFindings is the most findings that an object gets for itself, and again across
// objects. One more, of the rule "left-out", then counts the rest.
const MaxFindings = 100

// Finding is one thing to say of an object, or of a file. Its texts are cut to a few
// thousand bytes, and may hold any character that the input does.
type Finding struct {
	// File is empty for a Go value. Line and Column start at 1, and are 0 where there is no such place.
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`

	Severity Severity `json:"severity"`
	Rule     string   `json:"rule"`

	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	// Field is the path as it is in the object. If that is absent, the position is that of its nearest parent.
	Field   string `json:"field"`
	Message string `json:"message"`

	// Template is the path in the "# Source:" comment that Helm put above the object.
	Template string `json:"template,omitempty"`
	// Overlay is the folder of the kustomization that has made the object. If several have
	// the fault from one base, it names the first few, separated by commas.
	Overlay string `json:"overlay,omitempty"`
	// Excerpt is the text at the position. It is empty unless that is known to be no part of a Secret.
	Excerpt Excerpt `json:"-"`
}

// Excerpt is a line of a file, or a part of a long one.
type Excerpt struct {
	Text string
	// Column counts the characters of Text up to the finding's position, from 1.
	Column int
}

// Position returns text such as "db.yaml:12:16", as far as f has it.
func (f Finding) Position() string {
	if f.Line == 0 {
		return report.Printable(f.File)
	}
	return fmt.Sprintf("%s:%d:%d", report.Printable(f.File), f.Line, f.Column)
}

// Detail returns text such as "StatefulSet/db: spec.serviceName: message (rule)".
func (f Finding) Detail() string {
	var parts []string
	if f.Kind != "" {
		parts = append(parts, report.Printable(f.Kind+"/"+f.Name))
	}
	return strings.Join(append(parts, report.Line(f.Field, report.Printable(f.Message), f.Rule)), ": ")
}

// String returns the position, the severity and the detail. Like those it is one line,
// in which the input's unprintable characters are escaped.
func (f Finding) String() string {
	return strings.TrimPrefix(fmt.Sprintf("%s: %s: %s", f.Position(), f.Severity, f.Detail()), ": ")
}
