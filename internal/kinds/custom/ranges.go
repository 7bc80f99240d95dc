package custom

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/cel/common"
	"k8s.io/kube-openapi/pkg/validation/validate"

	"github.com/kuberules/kuberules/internal/report"
)

// isRangeError recognizes an error that only some versions of the library give. [check.ranges] replaces it.
func isRangeError(err *field.Error) bool { return strings.HasPrefix(err.Detail, "Checked value") }

// ranges reports the numbers in value, which is at path, that do not fit their format, such as int32.
// The server reports them all at reported.
func (k *check) ranges(reported *report.Path, path string, s *structuralschema.Structural, value any, unchanged *common.CorrelatedObject) {
	found := k.outOfRange(s, value, unchanged)
	slices.SortFunc(found, func(a, b overflow) int { return cmp.Compare(a.path, b.path) })
	for _, number := range found {
		at := strings.TrimPrefix(path+number.path, ".")
		k.Invalid(report.Root(at).ReportedAt(reported), number.value, "%s must fit the format %s", at, number.format)
	}
}

// overflow is a number that does not fit its format.
type overflow struct {
	path, format string
	value        any
}

// outOfRange builds the paths on its way back, so that a valid value needs none.
func (k *check) outOfRange(s *structuralschema.Structural, value any, unchanged *common.CorrelatedObject) (found []overflow) {
	if s == nil || unchanged != nil && unchanged.CachedDeepEqual() {
		return nil
	}
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			for _, number := range k.outOfRange(schemaOfField(s, key), member, unchanged.Key(key)) {
				number.path = "." + key + number.path
				found = append(found, number)
			}
		}
	case []any:
		for i, item := range value {
			for _, number := range k.outOfRange(s.Items, item, unchanged.Index(i)) {
				number.path = fmt.Sprintf("[%d]%s", i, number.path)
				found = append(found, number)
			}
		}
	case int64, float64:
		format := limitsOf(s).Format
		if format != "" && s.Type != "string" && validate.IsValueValidAgainstRange(value, s.Type, format, "", "") != nil && knowsFormat(&k.Features, s.Type, format) {
			return []overflow{{format: format, value: value}}
		}
	}
	return found
}
