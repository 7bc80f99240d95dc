package admission

import (
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/validation"
)

// Once a request's warnings pass 4096 characters, the server cuts each to 256 and
// drops those that still do not fit. Ours stay whole, and leave room for its own.
const (
	maxLineBytes = 256
	maxWarnings  = 10
	maxCauses    = 20
)

// warningLines returns the first warnings as text, and a count of the others.
func warningLines(warnings []validation.Warning) []string {
	var lines []string
	for _, w := range warnings[:min(len(warnings), maxWarnings)] {
		lines = append(lines, shortLine(w.String()))
	}
	if more := len(warnings) - len(lines); more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more from kuberules", more))
	}
	return lines
}

// denial returns the Invalid status for the first errors, or nil if there are none.
func denial(obj object, errs field.ErrorList) *metav1.Status {
	if len(errs) == 0 {
		return nil
	}
	var causes field.ErrorList
	for _, err := range errs[:min(len(errs), maxCauses)] {
		value, _ := err.BadValue.(string)
		causes = append(causes, &field.Error{Type: err.Type, Field: err.Field, BadValue: shorten(value), Detail: shortLine(err.Detail)})
	}
	status := apierrors.NewInvalid(kindOf(obj).GroupKind(), shorten(obj.GetName()), causes).Status()
	if more := len(errs) - len(causes); more > 0 {
		status.Message += fmt.Sprintf(" and %d more", more)
	}
	return &status
}

// shortLine makes text fit for a Warning header. The server escapes quotes, but
// drops a warning that has a control character or is not UTF-8.
func shortLine(text string) string { return shorten(report.Printable(text)) }

// shorten cuts out the middle of a long text, where the user's value is: the start
// names the field, and the end says what to do.
func shorten(text string) string {
	if len(text) <= maxLineBytes {
		return text
	}
	const gap = "..."
	const keep = (maxLineBytes - len(gap)) / 2
	return strings.ToValidUTF8(text[:keep]+gap+text[len(text)-keep:], "")
}
