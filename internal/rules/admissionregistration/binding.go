package admissionregistration

import (
	"slices"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	admissionregistrationv1beta1 "k8s.io/api/admissionregistration/v1beta1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

type (
	validatingBinding = *admissionregistrationv1.ValidatingAdmissionPolicyBinding
	bindingSpec       = admissionregistrationv1.ValidatingAdmissionPolicyBindingSpec
)

// ValidatingBinding returns the rules of a ValidatingAdmissionPolicyBinding.
func ValidatingBinding() rules.Kind[validatingBinding] {
	return withMetadata(rules.Kind[validatingBinding]{
		Write: rules.Write[validatingBinding]{
			Default: func(_ *feature.Set, obj validatingBinding) { defaultMatchResources(obj.Spec.MatchResources) },
			Validate: func(c *report.Collector, obj, _ validatingBinding) {
				checkBinding(c, &obj.Spec)
				checkActions(c, report.Root("spec").Child("validationActions"), obj.Spec.ValidationActions)
			},
		},
	})
}

// MutatingBinding returns the rules of a MutatingAdmissionPolicyBinding.
func MutatingBinding() rules.Kind[mutatingBinding] {
	return withMetadata(rules.Kind[mutatingBinding]{
		Write: rules.Write[mutatingBinding]{
			Default: func(_ *feature.Set, obj mutatingBinding) {
				defaultBetaResources(obj.Spec.MatchResources)
				if ref := obj.Spec.ParamRef; ref != nil && obj.GroupVersionKind().Version == "v1alpha1" {
					rules.FillPointer(&ref.ParameterNotFoundAction, admissionregistrationv1beta1.DenyAction)
				}
			},
			Validate: func(c *report.Collector, obj, _ mutatingBinding) {
				spec := SharedBindingSpec(obj)
				checkBinding(c, spec)
				noDeletes(c, report.Root("spec").Child("matchResources"), spec.MatchResources)
			},
		},
	})
}

// SharedBindingSpec returns a mutating binding's spec as that of a validating one. It shares the binding's memory.
func SharedBindingSpec(binding *admissionregistrationv1beta1.MutatingAdmissionPolicyBinding) *admissionregistrationv1.ValidatingAdmissionPolicyBindingSpec {
	spec := &bindingSpec{PolicyName: binding.Spec.PolicyName, MatchResources: resourcesFromBeta(binding.Spec.MatchResources)}
	if ref := binding.Spec.ParamRef; ref != nil {
		spec.ParamRef = &admissionregistrationv1.ParamRef{
			Name: ref.Name, Namespace: ref.Namespace, Selector: ref.Selector,
			ParameterNotFoundAction: (*admissionregistrationv1.ParameterNotFoundActionType)(ref.ParameterNotFoundAction),
		}
	}
	return spec
}

func checkBinding(c *report.Collector, spec *bindingSpec) {
	p := report.Root("spec")
	c.RequiredDNSSubdomain(p.Child("policyName"), spec.PolicyName, "the name of the policy to bind")
	if spec.ParamRef != nil {
		checkParamRef(c, p.Child("paramRef"), spec.ParamRef)
	}
	resources := p.Child("matchResources")
	if c.On(feature.MatchResourcesMisspelt) {
		resources = p.Odd(".matchResources|.matchResouces")
	}
	checkMatchResources(c, resources, spec.MatchResources)
}

func checkParamRef(c *report.Collector, p *report.Path, ref *admissionregistrationv1.ParamRef) {
	c.PathSegment(p.Child("name"), ref.Name)
	meta.Selector(c, p.Child("selector"), ref.Selector)
	switch {
	case ref.Name == "" && ref.Selector == nil:
		c.Required(p, "give a name or a selector")
	case ref.Name != "" && ref.Selector != nil:
		c.Forbidden(p.Child("name"), "there is a selector too: remove one of the two")
		c.Forbidden(p.Child("selector"), "there is a name too: remove one of the two")
	}
	action := ptr.Deref(ref.ParameterNotFoundAction, "")
	report.RequiredOneOf(c, p.Child("parameterNotFoundAction"), action, admissionregistrationv1.DenyAction, admissionregistrationv1.AllowAction)
}

func checkActions(c *report.Collector, p *report.Path, actions []admissionregistrationv1.ValidationAction) {
	const deny, warn, audit = admissionregistrationv1.Deny, admissionregistrationv1.Warn, admissionregistrationv1.Audit
	if len(actions) == 0 {
		c.Required(p, "give %s", report.Choices(deny, warn, audit))
	}
	seen := map[admissionregistrationv1.ValidationAction]bool{}
	for i, action := range actions {
		if report.OneOf(c, p.Index(i), action, deny, warn, audit); seen[action] {
			c.Duplicate(p.Index(i), string(action), "give each action once")
		}
		seen[action] = true
	}
	if seen[deny] && seen[warn] {
		c.Invalid(p, slices.Clone(actions), "a denial says all that a warning would: remove %q or %q", warn, deny)
	}
}
