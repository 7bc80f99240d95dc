package report

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// These limits keep the findings of an object small, however large and wrong it is.
const (
	// MaxFindings is the number of errors, and of warnings, after which they are only counted.
	MaxFindings = 1000

	maxValueBytes = 320  // any valid name or label key fits
	maxTextBytes  = 2048 // of a path or a message
)

// Shorten returns text, or its start and its end if it has more than limit bytes. In a
// message the start names the field, and the end says what to do.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	const gap = "..."
	keep := (limit - len(gap)) / 2
	return strings.ToValidUTF8(text[:keep]+gap+text[len(text)-keep:], "")
}

// ShortValue is [Shorten] for a user's value that a message repeats.
func ShortValue(text string) string { return Shorten(text, maxValueBytes) }

// shortValue returns a user's value in a form that prints in a line or two.
func shortValue(value any) any {
	switch v := value.(type) {
	case string:
		if len(v) > maxValueBytes {
			return ShortValue(v)
		}
	case []string:
		if text := strings.Join(v, ", "); len(text) > maxTextBytes {
			return ShortValue(text)
		}
	}
	return value
}

// message formats a text whose arguments may be long. It replaces those in args.
func message(format string, args []any) string {
	for i, arg := range args {
		if text, ok := arg.(string); ok && len(text) > maxTextBytes {
			args[i] = ShortValue(text)
		}
	}
	return Shorten(fmt.Sprintf(format, args...), maxTextBytes)
}

func (c *Collector) path(p *Path) string { return Shorten(c.spell(p), maxTextBytes) }

const moreErrors = "that many more errors, from here on, are left out: mend those above first"

// takesError reports whether there is room for an error at p. If not, it counts the
// error in a last one, whose value is the number left out.
func (c *Collector) takesError(p *Path) bool {
	if len(c.Errors) < MaxFindings {
		return true
	}
	if c.Errors[len(c.Errors)-1] != c.moreErrors {
		c.moreErrors = &field.Error{Type: field.ErrorTypeTooMany, Field: c.path(p), BadValue: 0, Detail: moreErrors}
		c.Errors = append(c.Errors, c.moreErrors)
	}
	c.moreErrors.BadValue = c.moreErrors.BadValue.(int) + 1
	return false
}

// LeftOut returns the number of errors that err stands for, or 0 for an ordinary error.
func LeftOut(err *field.Error) int {
	if err.Detail != moreErrors {
		return 0
	}
	return err.BadValue.(int)
}

// LeftOut is [LeftOut] for a warning.
func (w *Warning) LeftOut() int { return w.leftOut }

// Count returns the number of warnings, with those that were left out.
func Count(warnings []Warning) (n int) {
	for _, w := range warnings {
		n += max(w.leftOut, 1)
	}
	return n
}

// takesWarning is takesError for a warning, which may also be silenced.
func (c *Collector) takesWarning(rule Rule) bool {
	switch {
	case slices.Contains(c.Silenced, rule.Name()):
		return false
	case len(c.Warnings) < MaxFindings:
		return true
	case c.Warnings[len(c.Warnings)-1].Rule != MoreWarnings:
		c.Warnings = append(c.Warnings, Warning{Rule: MoreWarnings, Type: field.ErrorTypeTooMany})
	}
	last := &c.Warnings[len(c.Warnings)-1]
	last.leftOut++
	last.Message = fmt.Sprintf("%d more warnings are left out: mend those above first", last.leftOut)
	return false
}
