package rules

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/diff"
	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/value/quantity"
)

// Immutable reports an Invalid error, with both values, if an update changes the field at p.
func Immutable[T any](c *report.Collector, p *report.Path, value, old T) {
	if changed := Frozen(c, p, value, old); changed != "" {
		c.Invalid(p, field.OmitValueType{}, CannotChange, changed)
	}
}

// ForbidChange is [Immutable] where the server's error is of the type Forbidden.
func ForbidChange[T any](c *report.Collector, p *report.Path, value, old T) {
	if changed := Frozen(c, p, value, old); changed != "" {
		c.Forbidden(p, CannotChange, changed)
	}
}

// ImmutableSince is [Immutable] on a cluster that has the change, and [ForbidChange] on any other.
func ImmutableSince[T any](c *report.Collector, change feature.Feature, p *report.Path, value, old T) {
	if c.On(change) {
		Immutable(c, p, value, old)
	} else {
		ForbidChange(c, p, value, old)
	}
}

// CannotChange is the format of an error about what [Frozen] returns.
const CannotChange = "cannot change once the object exists: delete it and create it again, or undo %s"

// Frozen is [Immutable] for a rule that reports the error itself. It notes the changes
// as a reason to recreate the object, and returns their text, or "" if there are none.
func Frozen[T any](c *report.Collector, p *report.Path, value, old T) string {
	changed := Changes(c, p, value, old)
	for _, change := range changed {
		c.Frozen = append(c.Frozen, change.Path)
	}
	return diff.Describe(changed)
}

// Changes lists what an update changes in the field at p, and in the newer fields below it.
func Changes[T any](c *report.Collector, p *report.Path, value, old T) []diff.Change {
	var differ diff.Differ
	if !quantity.DeepEqual(value, old) {
		diff.Compare(&differ, field.NewPath(p.String()), old, value)
	}
	if len(c.Newer)+len(c.OldNewer) > 0 {
		differ.CompareNewer(p.String(), c.OldNewer, c.Newer)
	}
	return slices.Compact(differ.Changes) // value may be a newer field itself
}
