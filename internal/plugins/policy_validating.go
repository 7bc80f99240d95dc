package plugins

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	plugincel "k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/kuberules/kuberules/internal/value/bridge"
	"github.com/kuberules/kuberules/internal/value/celenv"
	"github.com/kuberules/kuberules/internal/value/lists"
)

type (
	validatingPolicy  = admissionregistrationv1.ValidatingAdmissionPolicy
	validatingBinding = admissionregistrationv1.ValidatingAdmissionPolicyBinding
)

// denial is a policy's reason to refuse a request.
type denial struct {
	Fault
	reason metav1.StatusReason
}

// checkValidatingPolicies evaluates every binding, for its warnings. The first denial is the answer.
func checkValidatingPolicies(p *Pass) error {
	if p.exemptFromPolicies() {
		return nil
	}
	var denials []denial
	for _, binding := range List[*validatingBinding](p, "") {
		if policy := get[*validatingPolicy](p, "", binding.Spec.PolicyName); policy != nil {
			denials = append(denials, p.validateBy(policy, binding)...)
		}
	}
	if len(denials) == 0 {
		return nil
	}
	first := denials[0]
	answer := p.forbidden(first.Message)
	status := &answer.ErrStatus
	status.Reason = cmp.Or(first.reason, metav1.StatusReasonInvalid)
	status.Code = cmp.Or(map[metav1.StatusReason]int32{
		metav1.StatusReasonUnauthorized:          http.StatusUnauthorized,
		metav1.StatusReasonForbidden:             http.StatusForbidden,
		metav1.StatusReasonRequestEntityTooLarge: http.StatusRequestEntityTooLarge,
	}[status.Reason], http.StatusUnprocessableEntity)
	status.Details.Causes = []metav1.StatusCause{{Message: first.Message}}
	return p.refuse(answer, lists.Map(denials, func(d denial) Fault { return d.Fault })...)
}

func (p *Pass) validateBy(policy *validatingPolicy, binding *validatingBinding) (denials []denial) {
	spec := &policy.Spec
	b := boundPolicy{
		kind: "ValidatingAdmissionPolicy", name: policy.Name, binding: binding.Name,
		constraints: spec.MatchConstraints, resources: binding.Spec.MatchResources,
		paramKind: spec.ParamKind, paramRef: binding.Spec.ParamRef, failurePolicy: spec.FailurePolicy,
	}
	failure := p.eachParam(b, func(call *Call, params runtime.Object) error {
		spec, err := p.decidableValidations(b, spec)
		if err != nil {
			return err
		}
		result, err := call.validate(spec, params)
		for i, decision := range result.Decisions {
			if decision.Action != validating.ActionDeny {
				continue
			}
			if decision.Evaluation == validating.EvalError && p.readsConfidential(b) {
				decision.Message = withheld
			}
			var field string
			if len(result.Decisions) == len(spec.Validations) { // or else one decision stands for all
				field = fieldIn(spec.Validations[i].Expression, spec.Variables)
			}
			if slices.Contains(binding.Spec.ValidationActions, admissionregistrationv1.Deny) {
				denials = append(denials, denial{faultf(field, "%v denies this: %s", b, decision.Message), decision.Reason})
			}
			if slices.Contains(binding.Spec.ValidationActions, admissionregistrationv1.Warn) {
				warning := faultf(field, "%v warns: %s", b, decision.Message)
				p.warn(warning.Message, warning)
			}
		}
		for _, annotation := range result.AuditAnnotations {
			if annotation.Action == validating.AuditAnnotationActionError {
				err = cmp.Or(err, fmt.Errorf("the audit annotation %q: %s", annotation.Key, annotation.Error))
			}
		}
		return err
	})
	if failure != nil { // whatever the binding's actions
		denials = append(denials, denial{Fault: faultf("", "%v cannot be evaluated: %v", b, failure)})
	}
	return denials
}

func (c *Call) validate(spec *admissionregistrationv1.ValidatingAdmissionPolicySpec, params runtime.Object) (validating.ValidateResult, error) {
	p := c.pass
	validator, err := compiled(p, spec, func() (validating.Validator, error) { return p.compileValidator(spec) })
	if err != nil {
		return validating.ValidateResult{}, err
	}
	attributes, err := c.versioned()
	if err != nil {
		return validating.ValidateResult{}, err
	}
	return validator.Validate(p.context(), c.resource, attributes, params, p.namespaceObject(), celconfig.RuntimeCELCostBudget, p.authorizer()), nil
}

func (p *Pass) compileValidator(spec *admissionregistrationv1.ValidatingAdmissionPolicySpec) (validating.Validator, error) {
	scope := celenv.Scope{Params: spec.ParamKind != nil, Authorizer: true}
	compiler, err := p.compileVariables(spec.Variables, scope)
	if err != nil {
		return nil, err
	}
	var checks, annotations []plugincel.ExpressionAccessor
	messages := make([]plugincel.ExpressionAccessor, len(spec.Validations))
	for i, v := range spec.Validations {
		checks = append(checks, &validating.ValidationCondition{Expression: v.Expression, Message: v.Message, Reason: v.Reason})
		if v.MessageExpression != "" {
			messages[i] = &validating.MessageExpressionCondition{MessageExpression: v.MessageExpression}
		}
	}
	for _, a := range spec.AuditAnnotations {
		annotations = append(annotations, &validating.AuditAnnotationCondition{Key: a.Key, ValueExpression: a.ValueExpression})
	}
	compile := func(expressions []plugincel.ExpressionAccessor, scope celenv.Scope) plugincel.ConditionEvaluator {
		return compiler.CompileCondition(expressions, scope.Declarations(), environment.StoredExpressions)
	}
	return bridge.Call[validating.Validator](validating.NewValidator,
		compile(checks, scope), compileConditions(compiler, spec.MatchConditions, scope),
		compile(annotations, scope), compile(messages, celenv.Scope{Params: scope.Params}), spec.FailurePolicy)
}

var (
	// objectPath matches a path in the object, and the method that may be called on it.
	objectPath  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bobject((?:\.\??\w+)+)(\()?`) })
	variableUse = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bvariables\.\w+`) })
)

// fieldIn returns the longest path that an expression reads, itself or through a variable.
// That is the likeliest field to change in an object that fails it.
func fieldIn(expression string, variables []admissionregistrationv1.Variable) (longest string) {
	used := sets.New(variableUse().FindAllString(expression, -1)...)
	expressions := []string{expression}
	for _, v := range slices.Backward(variables) {
		if used.Has("variables." + v.Name) {
			used.Insert(variableUse().FindAllString(v.Expression, -1)...)
			expressions = append(expressions, v.Expression)
		}
	}
	for _, match := range objectPath().FindAllStringSubmatch(strings.Join(expressions, " "), -1) {
		path := strings.ReplaceAll(match[1], "?", "")
		if match[2] != "" {
			path = path[:strings.LastIndexByte(path, '.')]
		}
		if strings.Count(path, ".") > strings.Count(longest, ".") {
			longest = path
		}
	}
	return strings.TrimPrefix(longest, ".")
}
