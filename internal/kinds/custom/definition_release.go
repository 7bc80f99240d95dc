package custom

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/value/celenv"
)

// specErrors returns the errors of a definition in c's release. The library always compiles new
// rules as its own release does, so its answer is corrected for the others.
func specErrors(c *report.Collector, crd, old *CRD) (_ field.ErrorList, err error) {
	var inner, innerOld *apiextensions.CustomResourceDefinition
	if inner, err = toInternal(crd); err == nil && old != nil {
		innerOld, err = toInternal(old)
	}
	if err != nil {
		return nil, err
	}
	errs := libraryErrors(inner, innerOld)

	linked, wanted := environment.DefaultCompatibilityVersion(), compatibilityVersion(&c.Features)
	if wanted.LessThan(linked) && !slices.ContainsFunc(errs, isInSchema) {
		return append(errs, tooNewFor(&c.Features, inner, expressionsOf(old))...), nil
	}
	if !wanted.GreaterThan(linked) || !slices.ContainsFunc(errs, failsToCompile) {
		return errs, nil
	}
	errs = append(slices.DeleteFunc(errs, isInSchema), withAllLibraries(inner, innerOld, expressionsOf(crd))...)
	if wanted.GreaterThan(linked.AddMinor(1)) {
		errs = excuseUnknownFunctions(c, crd, errs)
	}
	return errs, nil
}

func failsToCompile(err *field.Error) bool { return strings.Contains(err.Detail, "compilation failed") }

func isInSchema(err *field.Error) bool { return strings.Contains(err.Field, ".openAPIV3Schema") }

// withAllLibraries returns the errors in the schemas when rules may use all that the linked library
// has. It allows that for the expressions that the old definition has, so old is given them all.
func withAllLibraries(crd, old *apiextensions.CustomResourceDefinition, expressions sets.Set[string]) field.ErrorList {
	withRules := &apiextensions.JSONSchemaProps{Type: "object"}
	for expression := range expressions {
		withRules.XValidations = append(withRules.XValidations, apiextensions.ValidationRule{Rule: expression, MessageExpression: expression})
	}
	var given apiextensions.CustomResourceDefinition
	if old != nil {
		given = *old
	}
	given.Spec.Versions = append(slices.Clone(given.Spec.Versions),
		apiextensions.CustomResourceDefinitionVersion{Schema: &apiextensions.CustomResourceValidation{OpenAPIV3Schema: withRules}})
	return slices.DeleteFunc(libraryErrors(crd, &given), func(err *field.Error) bool { return !isInSchema(err) })
}

var undeclared = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`undeclared reference to '([\w.]+)'`) })

// excuseUnknownFunctions is for a release that may have functions which the linked library lacks.
// A rule that calls one is not checked. Faults of syntax and of types remain errors.
func excuseUnknownFunctions(c *report.Collector, crd *CRD, errs field.ErrorList) field.ErrorList {
	sortErrors(errs)
	return slices.DeleteFunc(errs, func(err *field.Error) bool {
		rule, _ := err.BadValue.(apiextensions.ValidationRule)
		for _, name := range undeclared().FindAllStringSubmatch(err.Detail, -1) {
			if strings.Contains(rule.Rule+" "+rule.MessageExpression, name[1]+"(") {
				path := pathOf(c, err.Field, func(err *field.Error) string { return definitionPath(crd, err.Field) })
				c.Warn(report.RuleNotChecked, path, "the rule is not checked, as this build knows no function %q: correct the name, unless %v has it", name[1], c.Features.Release())
				return true
			}
		}
		return isCompileError(err) // That is about a default, and the rule has its own error or warning.
	})
}

// tooNewFor returns an error for each new expression that needs a library which the release lacks.
func tooNewFor(on *feature.Set, crd *apiextensions.CustomResourceDefinition, stored sets.Set[string]) (errs field.ErrorList) {
	check := func(p *field.Path, s *structuralschema.Structural, isRoot bool) {
		if len(s.XValidations) == 0 {
			return
		}
		results, _ := cel.Compile(s, model.SchemaDeclType(s, isRoot || s.XEmbeddedResource), celconfig.PerCallLimit, celenv.Base(on.Release()), cel.NewExpressionsEnvLoader())
		for i, result := range results { // The library has compiled them all, so there are results.
			rule, at := s.XValidations[i], p.Child("x-kubernetes-validations").Index(i)
			if result.Error != nil && !stored.Has(rule.Rule) {
				errs = append(errs, field.Invalid(at.Child("rule"), rule.Rule, result.Error.Detail))
			}
			if result.MessageExpressionError != nil && !stored.Has(rule.MessageExpression) {
				errs = append(errs, field.Invalid(at.Child("messageExpression"), rule.MessageExpression, result.MessageExpressionError.Detail))
			}
		}
	}
	checkSchema := func(p *field.Path, source *apiextensions.CustomResourceValidation) {
		if source == nil || source.OpenAPIV3Schema == nil {
			return
		}
		if root, err := structuralschema.NewStructural(source.OpenAPIV3Schema); err == nil {
			walk(p.Child("openAPIV3Schema"), root, func(p *field.Path, s *structuralschema.Structural) { check(p, s, s == root) })
		}
	}
	checkSchema(field.NewPath("spec", "validation"), crd.Spec.Validation)
	for i, v := range crd.Spec.Versions {
		checkSchema(field.NewPath("spec", "versions").Index(i).Child("schema"), v.Schema)
	}
	return errs
}
