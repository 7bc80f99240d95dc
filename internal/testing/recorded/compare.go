package recorded

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Causes returns errs as the sorted set that [Answer.Causes] is compared with.
func Causes(errs field.ErrorList) []Cause {
	var causes []Cause
	for _, err := range errs {
		causes = append(causes, Cause{Field: err.Field, Type: string(err.Type)})
	}
	return Answer{Errors: causes}.Causes()
}

// Causes returns the server's errors as a sorted set; nil if there are none.
func (a Answer) Causes() []Cause {
	return slices.Compact(slices.SortedFunc(slices.Values(a.Errors), func(a, b Cause) int {
		return cmp.Or(strings.Compare(a.Field, b.Field), strings.Compare(a.Type, b.Type))
	}))
}
