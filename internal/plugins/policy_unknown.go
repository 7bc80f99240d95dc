package plugins

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	admissionregistrationv1beta1 "k8s.io/api/admissionregistration/v1beta1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	nodev1 "k8s.io/api/node/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/admissionregistration"
)

// An install does not give all that a policy can read. This file finds the expressions that
// may read such a thing, by the words in them, so that they are left out and refuse nothing.

// notGiven is the error for something that a policy needs and an install does not have.
type notGiven string

func (n notGiven) Error() string { return "it needs " + string(n) }

func namespaceNotGiven(name string) string { return fmt.Sprintf("the Namespace %q", name) }

func (p *Pass) leaveUndecided(b boundPolicy, needs string) {
	if u := (Undecided{b.kind, b.name, needs}); !slices.Contains(p.verdict.Undecided, u) {
		p.verdict.Undecided = append(p.verdict.Undecided, u)
	}
}

// unknowns maps the name of a field or a variable to what it depends on.
type unknowns map[string]string

func (u unknowns) add(needs string, words ...string) {
	for _, word := range words {
		u[word] = needs
	}
}

// in returns what an expression needs, or "".
func (u unknowns) in(expression string) string {
	for _, word := range words(expression) {
		if needs := u[word]; needs != "" {
			return needs
		}
	}
	return ""
}

func words(expression string) []string {
	return strings.FieldsFunc(expression, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// unknowns returns those of this request, and the variables that read them.
func (p *Pass) unknowns(variables []admissionregistrationv1.Variable) unknowns {
	u := unknowns{}
	u.add("the user", "userInfo", "authorizer")
	u.add("what the server sets", "uid", "resourceVersion", "creationTimestamp", "managedFields", "fieldManager")
	if p.namespace() != "" && p.namespaceObject() == nil {
		u.add(namespaceNotGiven(p.namespace()), "namespaceObject")
	}
	for _, add := range kindUnknowns() {
		add(p, u)
	}
	for _, v := range variables { // each can read only those before it
		if needs := u.in(v.Expression); needs != "" {
			u.add(needs, v.Name)
		}
	}
	return u
}

// kindUnknowns has a row for each kind whose fields a cluster fills in from other objects.
func kindUnknowns() []func(*Pass, unknowns) {
	return []func(*Pass, unknowns){
		unknownsOf(addPodUnknowns),
		unknownsOf(func(_ *Pass, u unknowns, claim *corev1.PersistentVolumeClaim) {
			if claim.Spec.StorageClassName == nil {
				u.add("the default StorageClass", "storageClassName")
			}
		}),
		unknownsOf(func(_ *Pass, u unknowns, ingress *networkingv1.Ingress) {
			if ingress.Spec.IngressClassName == nil {
				u.add("the default IngressClass", "ingressClassName")
			}
		}),
		unknownsOf(func(_ *Pass, u unknowns, _ *corev1.Service) {
			u.add("what the server allocates", "clusterIP", "clusterIPs", "nodePort", "healthCheckNodePort")
		}),
	}
}

// unknownsOf makes the row for the objects of one type.
func unknownsOf[P rules.Object](add func(*Pass, unknowns, P)) func(*Pass, unknowns) {
	return func(p *Pass, u unknowns) {
		if obj, ok := p.Object.Typed.(P); ok {
			add(p, u, obj)
		}
	}
}

func addPodUnknowns(p *Pass, u unknowns, pod *corev1.Pod) {
	spec := &pod.Spec
	if pod.GenerateName != "" {
		u.add("the pod's controller", "ownerReferences")
	}
	if spec.Priority == nil {
		u.add("the pod's PriorityClass", "priority", "preemptionPolicy")
		if spec.PriorityClassName == "" {
			u.add("the default PriorityClass", "priorityClassName")
		}
	}
	if spec.RuntimeClassName != nil && get[*nodev1.RuntimeClass](p, "", *spec.RuntimeClassName) == nil {
		u.add("the pod's RuntimeClass", "overhead", "nodeSelector", "tolerations")
	}
	if len(spec.ImagePullSecrets) == 0 && get[*corev1.ServiceAccount](p, pod.Namespace, spec.ServiceAccountName) == nil {
		u.add("the pod's ServiceAccount", "imagePullSecrets")
	}
}

// decidableValidations returns a policy's spec without the expressions that need something
// which is not given. The error is for a policy of which it cannot be told whether it applies.
func (p *Pass) decidableValidations(b boundPolicy, spec *admissionregistrationv1.ValidatingAdmissionPolicySpec) (*admissionregistrationv1.ValidatingAdmissionPolicySpec, error) {
	if p.verdict == nil {
		return spec, nil
	}
	u := p.unknowns(spec.Variables)
	for _, condition := range spec.MatchConditions {
		if needs := u.in(condition.Expression); needs != "" {
			return nil, notGiven(needs)
		}
	}
	decidable := *spec
	decidable.AuditAnnotations = nil // there is no log
	decidable.Validations = slices.DeleteFunc(slices.Clone(spec.Validations), func(v admissionregistrationv1.Validation) bool {
		needs := u.in(v.Expression)
		if needs != "" {
			p.leaveUndecided(b, needs)
		}
		return needs != ""
	})
	for i := range decidable.Validations {
		if v := &decidable.Validations[i]; p.readsConfidential(b) || u.in(v.MessageExpression) != "" {
			v.MessageExpression = ""
		}
	}
	return &decidable, nil
}

// readsConfidential reports whether a policy of an install gets a Secret. What it computes may then quote that.
func (p *Pass) readsConfidential(b boundPolicy) bool {
	kind := p.subject().Kind
	if b.paramKind != nil && len(kind.Rules.Confidential) == 0 {
		kind = p.Options.Kinds.Named(metav1.TypeMeta{APIVersion: b.paramKind.APIVersion, Kind: b.paramKind.Kind})
	}
	return p.verdict != nil && kind != nil && len(kind.Rules.Confidential) > 0
}

const withheld = "an expression fails; its error is not shown, as it may quote a Secret"

// decidableMutations returns an error if any expression of a policy needs something that is not given.
func (p *Pass) decidableMutations(spec *admissionregistrationv1.ValidatingAdmissionPolicySpec, mutations []admissionregistrationv1beta1.Mutation) error {
	if p.verdict == nil {
		return nil
	}
	expressions := admissionregistration.MutationTexts(mutations)
	for _, condition := range spec.MatchConditions {
		expressions = append(expressions, condition.Expression)
	}
	if needs := p.unknowns(spec.Variables).in(strings.Join(expressions, " ")); needs != "" {
		return notGiven(needs)
	}
	return nil
}
