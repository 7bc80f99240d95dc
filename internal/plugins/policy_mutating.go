package plugins

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	admissionregistrationv1beta1 "k8s.io/api/admissionregistration/v1beta1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	plugincel "k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/admission/plugin/policy/mutating/patch"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/matchconditions"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/request/patching"
	"github.com/kuberules/kuberules/internal/rules/admissionregistration"
	"github.com/kuberules/kuberules/internal/value/celenv"
	"github.com/kuberules/kuberules/internal/value/lists"
)

// These types hold every version of their kinds.
type (
	mutatingPolicy  = admissionregistrationv1beta1.MutatingAdmissionPolicy
	mutatingBinding = admissionregistrationv1beta1.MutatingAdmissionPolicyBinding
)

// applyMutatingPolicies goes by the names of the policies, and then of their bindings.
func applyMutatingPolicies(p *Pass) error {
	if p.Op == request.Delete || p.exemptFromPolicies() {
		return nil
	}
	var failures []mutationFailure
	bindings := List[*mutatingBinding](p, "")
	for _, policy := range List[*mutatingPolicy](p, "") {
		for _, binding := range bindings {
			if binding.Spec.PolicyName == policy.Name {
				failures = append(failures, p.mutateBy(policy, binding)...)
			}
		}
	}
	if len(failures) == 0 {
		return nil
	}
	faults := lists.Map(failures, func(f mutationFailure) Fault { return f.Fault })
	if i := slices.IndexFunc(failures, func(f mutationFailure) bool { return f.reason == metav1.StatusReasonInternalError }); i >= 0 {
		return p.refuse(apierrors.NewInternalError(errors.New(faults[i].Message)), faults[i])
	}
	answer := p.forbidden(faults[0].Message)
	answer.ErrStatus.Reason = failures[0].reason
	for _, fault := range faults {
		answer.ErrStatus.Details.Causes = append(answer.ErrStatus.Details.Causes, metav1.StatusCause{Message: fault.Message})
	}
	return p.refuse(answer, faults...)
}

// mutationFailure has the reason Forbidden for a fault of the binding, Invalid for one of an
// expression, and InternalError for a result that is no object of its kind.
type mutationFailure struct {
	Fault
	reason metav1.StatusReason
}

var errUndecodable = errors.New("the result is not of its kind")

func (p *Pass) mutateBy(policy *mutatingPolicy, binding *mutatingBinding) []mutationFailure {
	shared, bound := admissionregistration.SharedSpec(policy), admissionregistration.SharedBindingSpec(binding)
	b := boundPolicy{
		kind: "MutatingAdmissionPolicy", name: policy.Name, binding: binding.Name,
		constraints: shared.MatchConstraints, resources: bound.MatchResources,
		paramKind: shared.ParamKind, paramRef: bound.ParamRef, failurePolicy: shared.FailurePolicy,
	}
	reason := metav1.StatusReasonForbidden
	var undecodable error // which no failurePolicy ignores
	failure := p.eachParam(b, func(call *Call, params runtime.Object) error {
		reason = metav1.StatusReasonInvalid
		if err := p.decidableMutations(shared, policy.Spec.Mutations); err != nil {
			return err
		}
		program, err := compiled(p, &policy.Spec, func() (*mutations, error) { return p.compileMutations(shared, policy.Spec.Mutations) })
		if err != nil {
			return err
		}
		if holds, err := call.holds(program.conditions, params); !holds {
			return err
		}
		key := policy.Name + "/" + binding.Name
		if named, ok := params.(metav1.Object); ok {
			key += "/" + named.GetName()
		}
		err = p.invokePolicy(key, policy.Spec.ReinvocationPolicy, func() (first error) {
			for _, patcher := range program.patchers {
				first = cmp.Or(first, call.mutate(program.compiler, patcher, params))
			}
			return first
		})
		if errors.Is(err, errUndecodable) {
			undecodable = err
		}
		return err
	})
	if undecodable != nil {
		failure, reason = undecodable, metav1.StatusReasonInternalError
	}
	if p.verdict != nil && slices.ContainsFunc(p.verdict.Undecided, func(u Undecided) bool { return u.Kind == b.kind && u.Name == b.name }) {
		p.verdict.MayChange = fmt.Sprintf("the %s %q", b.kind, b.name)
	}
	if failure == nil {
		return nil
	}
	if p.readsConfidential(b) {
		failure = errors.New(withheld)
	}
	return []mutationFailure{{faultf("", "%v cannot be applied: %v", b, failure), reason}}
}

// mutations is a compiled policy.
type mutations struct {
	compiler   *plugincel.CompositedCompiler
	conditions matchconditions.Matcher
	patchers   []patch.Patcher
}

func (p *Pass) compileMutations(spec *admissionregistrationv1.ValidatingAdmissionPolicySpec, all []admissionregistrationv1beta1.Mutation) (*mutations, error) {
	scope := celenv.Scope{Params: spec.ParamKind != nil, Authorizer: true}
	compiler, err := p.compileVariables(spec.Variables, scope)
	if err != nil {
		return nil, err
	}
	program := &mutations{compiler: compiler, conditions: compileConditions(compiler, spec.MatchConditions, scope)}
	scope.PatchTypes = true
	compile := func(expression plugincel.ExpressionAccessor) plugincel.MutatingEvaluator {
		return compiler.CompileMutatingEvaluator(expression, scope.Declarations(), environment.StoredExpressions)
	}
	for _, m := range all {
		if m.JSONPatch != nil {
			program.patchers = append(program.patchers, patch.NewJSONPatcher(compile(&patch.JSONPatchCondition{Expression: m.JSONPatch.Expression})))
		}
		if m.ApplyConfiguration != nil {
			evaluator := compile(&patch.ApplyConfigurationCondition{Expression: m.ApplyConfiguration.Expression})
			program.patchers = append(program.patchers, patch.NewApplyConfigurationPatcher(evaluator))
		}
	}
	return program, nil
}

// mutate applies one mutation. If that fails, the object stays as it was.
func (c *Call) mutate(compiler *plugincel.CompositedCompiler, patcher patch.Patcher, params runtime.Object) error {
	p := c.pass
	attributes, err := c.versioned()
	if err != nil {
		return err
	}
	types, err := patching.TypeConverter(p.Options.Kinds.ByResource(c.resource), p.Subresource, p.Options)
	if err != nil {
		return err
	}
	patched, err := patcher.Patch(celenv.WithVariables(p.context(), compiler), patch.Request{
		MatchedResource: c.resource, VersionedAttributes: attributes, ObjectInterfaces: withoutScheme(),
		OptionalVariables: plugincel.OptionalVariableBindings{VersionedParams: params, Authorizer: p.authorizer()},
		Namespace:         p.namespaceObject(), TypeConverter: types,
	}, celconfig.RuntimeCELCostBudget)
	if err != nil {
		return err
	}
	data, err := json.Marshal(patched)
	if err != nil {
		return err
	}
	before := p.Object
	unknown, err := c.replace(data)
	if len(unknown) > 0 && before.Kind.Schema == nil { // a custom resource is pruned instead
		p.Object = before
		return fmt.Errorf("%w: a %s has no field %.200q", errUndecodable, before.Kind.Kind, unknown[0])
	}
	return err
}
