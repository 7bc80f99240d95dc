package validation

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/options"
	"github.com/kuberules/kuberules/internal/report"
)

// A breachFinder reports where an object breaks the API reference.
type breachFinder[T any] func(*report.Collector, *T)

// breaches sorts an object's breaches into errors and warnings. old may be nil.
func breaches[T any](opts options.Set, obj, old *T, find breachFinder[T]) (refused, tolerated []report.Warning) {
	found := report.Collector{ObjectPaths: opts.ObjectPaths}
	find(&found, obj)
	if !opts.Strict || len(found.Warnings) == 0 {
		return nil, found.Warnings
	}

	// Paths are no part of the match, so that reordering a list makes nothing new.
	type identity struct {
		rule    report.Rule
		message string
	}
	inherited := map[identity]int{}
	if old != nil {
		var before report.Collector
		find(&before, old)
		for _, w := range before.Warnings {
			inherited[identity{w.Rule, w.Message}]++
		}
	}
	for _, w := range found.Warnings {
		if id := (identity{w.Rule, w.Message}); inherited[id] > 0 {
			inherited[id]--
			tolerated = append(tolerated, w)
		} else {
			refused = append(refused, w)
		}
	}
	return refused, tolerated
}

// verdict returns the errors that r has collected, and then those of [Strict].
func verdict[T any](r *run, obj, old *T, find breachFinder[T]) field.ErrorList {
	if !r.options.Strict {
		return r.Errors
	}
	refused, _ := breaches(r.options, obj, old, find)
	for _, w := range refused {
		if _, rule := w.Rule.Split(); !slices.Contains(r.options.Silenced, rule) {
			r.Errors = append(r.Errors, &field.Error{
				Type: w.Type, Field: w.Field, BadValue: w.Value, Detail: fmt.Sprintf("%s (%s)", w.Message, rule),
			})
		}
	}
	return r.Errors
}

func conditionStatusBreach[S ~string](c *report.Collector, p *report.Path, conditionType string, status S) {
	switch status {
	case "True", "False", "Unknown":
	case "":
		c.Breach(report.ConditionStatus, field.ErrorTypeRequired, p, "",
			`condition %q has no status: use "True", "False" or "Unknown"`, conditionType)
	default:
		c.Breach(report.ConditionStatus, field.ErrorTypeNotSupported, p, string(status),
			`condition %q has the status %q: use "True", "False" or "Unknown"`, conditionType, status)
	}
}
