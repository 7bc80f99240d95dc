package kinds

import (
	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/rules/admissionregistration"
	"github.com/kuberules/kuberules/internal/rules/apiregistration"
)

const (
	admissionV1       = "admissionregistration.k8s.io/v1"
	admissionV1beta1  = "admissionregistration.k8s.io/v1beta1"
	admissionV1alpha1 = "admissionregistration.k8s.io/v1alpha1"
)

// webhookConfigurations are in the core too, which has no compiler for their match conditions.
func webhookConfigurations(compiler admissionregistration.Compiler) []*Kind {
	return []*Kind{
		NewTyped(admissionV1, "MutatingWebhookConfiguration", "mutatingwebhookconfigurations", admissionregistration.MutatingWebhooks(compiler), NeedsResourceVersion),
		NewTyped(admissionV1, "ValidatingWebhookConfiguration", "validatingwebhookconfigurations", admissionregistration.ValidatingWebhooks(compiler), NeedsResourceVersion),
	}
}

// Compiled returns the entries that package policies adds to those of the core.
func Compiled(compiler admissionregistration.Compiler) []*Kind {
	return append(webhookConfigurations(compiler),
		NewTyped(admissionV1, "ValidatingAdmissionPolicy", "validatingadmissionpolicies", admissionregistration.ValidatingPolicy(compiler), NeedsResourceVersion),
		NewTyped(admissionV1, "ValidatingAdmissionPolicyBinding", "validatingadmissionpolicybindings", admissionregistration.ValidatingBinding(), NeedsResourceVersion),
		NewTyped(admissionV1, "MutatingAdmissionPolicy", "mutatingadmissionpolicies", admissionregistration.MutatingPolicy(compiler), NeedsResourceVersion).
			ServedIn(mutatingVersions, admissionV1beta1, admissionV1alpha1),
		NewTyped(admissionV1, "MutatingAdmissionPolicyBinding", "mutatingadmissionpolicybindings", admissionregistration.MutatingBinding(), NeedsResourceVersion).
			ServedIn(mutatingVersions, admissionV1beta1, admissionV1alpha1),
		NewTyped("apiregistration.k8s.io/v1", "APIService", "apiservices", apiregistration.Rules(), NeedsResourceVersion),
	)
}

// mutatingVersions takes an object without an apiVersion for v1beta1, which its Go type is of.
func mutatingVersions(apiVersion string) feature.Feature {
	switch apiVersion {
	case admissionV1:
		return feature.MutatingPoliciesV1
	case admissionV1alpha1:
		return feature.MutatingPoliciesV1alpha1
	}
	return feature.MutatingPoliciesV1beta1
}
