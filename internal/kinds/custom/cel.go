package custom

import (
	"context"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/warning"

	"github.com/kuberules/kuberules/internal/report"
)

const rulesNotRun = "the definition's CEL rules are not run until the other errors are mended"

// rules runs the x-kubernetes-validations.
func (k *check) rules() {
	if hasShapeError(k.Errors) {
		if hasRules(k.schema.structural) {
			k.Invalid(report.Root("").ReportedAt(report.Root(noPath)), field.OmitValueType{}, rulesNotRun)
		}
		return
	}
	var ratcheted warningTexts
	ctx := warning.WithWarningRecorder(context.Background(), &ratcheted)
	errs, _ := k.schema.rules().Validate(ctx, nil, nil, k.obj, k.old, celconfig.RuntimeCELCostBudget, cel.WithRatcheting(k.unchanged))

	slices.Sort(ratcheted)
	for _, text := range ratcheted {
		path, message, _ := strings.Cut(text, ": ")
		k.Warn(report.RatchetedRule, pathOf(k.Collector, path, k.objectPath), "%s; this is let through only as long as the value does not change", message)
	}
	sortErrors(errs)
	errs = slices.DeleteFunc(errs, func(err *field.Error) bool {
		if isCompileError(err) { // A server has taken the definition, so it knows more than the linked library.
			k.Warn(report.RuleNotChecked, pathOf(k.Collector, err.Field, k.objectPath), "a CEL rule is not checked, as this build cannot compile it: %s", err.Detail)
		}
		return isCompileError(err)
	})
	k.add(errs)
	if k.old != nil && len(errs) > 0 {
		k.findFrozen(errs)
	}
}

func isCompileError(err *field.Error) bool {
	return strings.HasPrefix(err.Detail, "rule compile error")
}

// warningTexts collects the errors that the library turns into warnings, as their values have not changed.
type warningTexts []string

func (r *warningTexts) AddWarning(_, text string) { *r = append(*r, text) }
