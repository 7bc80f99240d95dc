// Package report collects the errors and warnings of one object.
//
// A rule is a condition and a call to the [Collector]. Paths are spelt and texts
// are formatted inside that call, so a valid object pays for neither.
package report

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/release/newer"
)

// Collector gathers findings in the order in which the rules run. Its zero value
// is ready, and spells paths as the server does.
type Collector struct {
	// ObjectPaths spells paths as they are in the object.
	ObjectPaths bool
	// Silenced are the names of the rules whose warnings are not wanted.
	Silenced []string
	// Features describes the cluster whose rules apply.
	Features feature.Set
	// Newer and OldNewer hold the fields above the k8s.io/api floor, of the object
	// and of the one that it replaces.
	Newer, OldNewer newer.Fields
	// Gaps are kept by [Collector.Removed].
	Gaps []Gap

	Errors   field.ErrorList
	Warnings []Warning
	// Frozen are the paths that an update changes and may not: only a new object can differ there.
	Frozen []string

	moreErrors *field.Error
}

// On reports whether the cluster has f.
func (c *Collector) On(f feature.Feature) bool { return c.Features.On(f) }

// First returns the first error, a *field.Error, or nil.
func (c *Collector) First() error {
	if len(c.Errors) == 0 {
		return nil
	}
	return c.Errors[0]
}

// Scratch returns an empty collector for the same cluster, for findings that are
// not reported as they are.
func (c *Collector) Scratch() Collector {
	return Collector{ObjectPaths: c.ObjectPaths, Features: c.Features, Newer: c.Newer, OldNewer: c.OldNewer, Gaps: c.Gaps}
}

// Required reports a missing value.
func (c *Collector) Required(p *Path, format string, args ...any) {
	c.Error(field.ErrorTypeRequired, p, "", format, args...)
}

// Invalid reports a wrong value.
func (c *Collector) Invalid(p *Path, value any, format string, args ...any) {
	c.Error(field.ErrorTypeInvalid, p, value, format, args...)
}

// Forbidden reports a field that may not be set here.
func (c *Collector) Forbidden(p *Path, format string, args ...any) {
	c.Error(field.ErrorTypeForbidden, p, "", format, args...)
}

// Duplicate reports a value that has occurred before.
func (c *Collector) Duplicate(p *Path, value any, format string, args ...any) {
	c.Error(field.ErrorTypeDuplicate, p, value, format, args...)
}

// NotFound reports a name that points to nothing.
func (c *Collector) NotFound(p *Path, value any, format string, args ...any) {
	c.Error(field.ErrorTypeNotFound, p, value, format, args...)
}

// Unsupported reports a value from outside a known set.
func (c *Collector) Unsupported(p *Path, value any, format string, args ...any) {
	c.Error(field.ErrorTypeNotSupported, p, value, format, args...)
}

// TooLong reports a value of more than limit bytes, without repeating it.
func (c *Collector) TooLong(p *Path, length, limit int) {
	c.Error(field.ErrorTypeTooLong, p, "", "has %d bytes: shorten it to %d", length, limit)
}

// Error reports an error of any type, for a rule whose type is rare or depends on the release.
func (c *Collector) Error(kind field.ErrorType, p *Path, value any, format string, args ...any) {
	if c.takesError(p) {
		c.Errors = append(c.Errors, &field.Error{Type: kind, Field: c.path(p), BadValue: shortValue(value), Detail: message(format, args)})
	}
}

// Present requires a value, and reports whether there is one.
func (c *Collector) Present(p *Path, value, what string) bool {
	if value == "" {
		c.Required(p, "give %s", what)
	}
	return value != ""
}

// NotNegative requires a number of 0 or more.
func (c *Collector) NotNegative(p *Path, n int64) {
	if n < 0 {
		c.Invalid(p, n, "use 0 or more")
	}
}

// InRange requires a number from low to high, inclusive.
func (c *Collector) InRange(p *Path, n, low, high int64) {
	if n < low || n > high {
		c.Invalid(p, n, "use a number from %d to %d", low, high)
	}
}

// OneOf requires one of the allowed values.
func OneOf[S ~string](c *Collector, p *Path, value S, allowed ...S) {
	if !slices.Contains(allowed, value) {
		c.Unsupported(p, string(value), "use %s", Choices(allowed...))
	}
}

// EmptyOrOneOf is [OneOf] for a field that has a default.
func EmptyOrOneOf[S ~string](c *Collector, p *Path, value S, allowed ...S) {
	if value != "" {
		OneOf(c, p, value, allowed...)
	}
}

// NilOrOneOf is [OneOf] for an optional field.
func NilOrOneOf[S ~string](c *Collector, p *Path, value *S, allowed ...S) {
	if value != nil {
		OneOf(c, p, *value, allowed...)
	}
}

// RequiredOneOf is [OneOf] where the server calls an empty value missing.
func RequiredOneOf[S ~string](c *Collector, p *Path, value S, allowed ...S) {
	if value == "" {
		c.Required(p, "use %s", Choices(allowed...))
		return
	}
	OneOf(c, p, value, allowed...)
}

// Choices returns text such as `"a", "b" or "c"`. The values are ours, not the
// user's, and need no escaping.
func Choices[S ~string](values ...S) string {
	var text strings.Builder
	for i, value := range values {
		switch {
		case i > 0 && i == len(values)-1:
			text.WriteString(" or ")
		case i > 0:
			text.WriteString(", ")
		}
		text.WriteString(`"` + string(value) + `"`)
	}
	return text.String()
}
