package admissionregistration

import (
	"reflect"
	"slices"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
	"github.com/kuberules/kuberules/internal/value/lists"
)

// webhook is one of either kind. A validating one has no reinvocationPolicy.
type webhook = admissionregistrationv1.MutatingWebhook

// MutatingWebhooks returns the rules of a MutatingWebhookConfiguration. Without a compiler,
// any text passes as the expression of a match condition.
func MutatingWebhooks(compiler Compiler) rules.Kind[*admissionregistrationv1.MutatingWebhookConfiguration] {
	type configuration = *admissionregistrationv1.MutatingWebhookConfiguration
	return withMetadata(rules.Kind[configuration]{
		Write: rules.Write[configuration]{
			Default: func(_ *feature.Set, obj configuration) {
				for i := range obj.Webhooks {
					defaultWebhook(&obj.Webhooks[i])
					rules.FillPointer(&obj.Webhooks[i].ReinvocationPolicy, admissionregistrationv1.NeverReinvocationPolicy)
				}
			},
			NewGeneration: func(obj, old configuration) bool { return !reflect.DeepEqual(obj.Webhooks, old.Webhooks) }, // an empty list counts
			Validate: func(c *report.Collector, obj, old configuration) {
				var before []webhook
				if old != nil {
					before = old.Webhooks
				}
				checkWebhooks(c, compiler, obj.Webhooks, before)
			},
		},
	})
}

// ValidatingWebhooks is [MutatingWebhooks] for a ValidatingWebhookConfiguration.
func ValidatingWebhooks(compiler Compiler) rules.Kind[*admissionregistrationv1.ValidatingWebhookConfiguration] {
	type configuration = *admissionregistrationv1.ValidatingWebhookConfiguration
	return withMetadata(rules.Kind[configuration]{
		Write: rules.Write[configuration]{
			Default: func(_ *feature.Set, obj configuration) {
				for i := range obj.Webhooks {
					hook := AsMutating(obj.Webhooks[i])
					defaultWebhook(&hook)
					obj.Webhooks[i] = asValidating(hook)
				}
			},
			NewGeneration: func(obj, old configuration) bool { return !reflect.DeepEqual(obj.Webhooks, old.Webhooks) }, // an empty list counts
			Validate: func(c *report.Collector, obj, old configuration) {
				var before []webhook
				if old != nil {
					before = lists.Map(old.Webhooks, AsMutating)
				}
				checkWebhooks(c, compiler, lists.Map(obj.Webhooks, AsMutating), before)
			},
		},
	})
}

// AsMutating returns a webhook in the type that has the fields of both kinds. It shares w's memory.
func AsMutating(w admissionregistrationv1.ValidatingWebhook) admissionregistrationv1.MutatingWebhook {
	return webhook{
		Name: w.Name, ClientConfig: w.ClientConfig, Rules: w.Rules, FailurePolicy: w.FailurePolicy, MatchPolicy: w.MatchPolicy,
		NamespaceSelector: w.NamespaceSelector, ObjectSelector: w.ObjectSelector, SideEffects: w.SideEffects,
		TimeoutSeconds: w.TimeoutSeconds, AdmissionReviewVersions: w.AdmissionReviewVersions, MatchConditions: w.MatchConditions,
	}
}

func asValidating(w webhook) admissionregistrationv1.ValidatingWebhook {
	return admissionregistrationv1.ValidatingWebhook{
		Name: w.Name, ClientConfig: w.ClientConfig, Rules: w.Rules, FailurePolicy: w.FailurePolicy, MatchPolicy: w.MatchPolicy,
		NamespaceSelector: w.NamespaceSelector, ObjectSelector: w.ObjectSelector, SideEffects: w.SideEffects,
		TimeoutSeconds: w.TimeoutSeconds, AdmissionReviewVersions: w.AdmissionReviewVersions, MatchConditions: w.MatchConditions,
	}
}

func defaultWebhook(hook *webhook) {
	rules.FillPointer(&hook.FailurePolicy, admissionregistrationv1.Fail)
	rules.FillPointer(&hook.MatchPolicy, admissionregistrationv1.Equivalent)
	rules.FillPointer(&hook.NamespaceSelector, metav1.LabelSelector{})
	rules.FillPointer(&hook.ObjectSelector, metav1.LabelSelector{})
	rules.FillPointer(&hook.TimeoutSeconds, 10)
	if service := hook.ClientConfig.Service; service != nil {
		rules.FillPointer(&service.Port, 443)
	}
	for i := range hook.Rules {
		defaultRule(&hook.Rules[i])
	}
}

// leniency names the faults that an update may keep, as the old object has them too. Older versions of the API stored such objects.
type leniency struct{ repeatedNames, sideEffects, unknownReviews, selectorValues, conditions bool }

func leniencyOf(hooks, old []webhook) (l leniency) {
	names := map[string]bool{}
	for _, hook := range old {
		l.repeatedNames = l.repeatedNames || names[hook.Name]
		names[hook.Name] = true
		l.sideEffects = l.sideEffects || hook.SideEffects == nil || !slices.Contains(noSideEffects(), *hook.SideEffects)
		l.unknownReviews = l.unknownReviews || len(hook.AdmissionReviewVersions) > 0 && !slices.ContainsFunc(hook.AdmissionReviewVersions, isKnownReview)
		l.selectorValues = l.selectorValues || !meta.IsValidSelector(hook.NamespaceSelector) || !meta.IsValidSelector(hook.ObjectSelector)
	}
	l.conditions = slices.EqualFunc(hooks, old, func(a, b webhook) bool { return slices.Equal(a.MatchConditions, b.MatchConditions) })
	return l
}

func noSideEffects() []admissionregistrationv1.SideEffectClass {
	return []admissionregistrationv1.SideEffectClass{admissionregistrationv1.SideEffectClassNone, admissionregistrationv1.SideEffectClassNoneOnDryRun}
}

func isKnownReview(version string) bool { return version == "v1" || version == "v1beta1" }

func checkWebhooks(c *report.Collector, compiler Compiler, hooks, old []webhook) {
	var stored []string
	for _, hook := range old {
		stored = append(stored, conditionTexts(hook.MatchConditions)...)
	}
	x, allowed, names := newExpressions(c, compiler, stored), leniencyOf(hooks, old), map[string]bool{}
	for i := range hooks {
		hook, p := &hooks[i], report.Root("webhooks").Index(i)
		checkWebhookName(c, p.Child("name"), hook.Name)
		if names[hook.Name] && hook.Name != "" && !allowed.repeatedNames {
			c.Duplicate(p.Child("name"), hook.Name, "give each webhook its own name")
		}
		names[hook.Name] = true
		checkWebhook(c, p, hook, allowed)
		if !allowed.conditions {
			x.matchConditions(p.Child("matchConditions"), hook.MatchConditions)
		}
	}
}

func checkWebhookName(c *report.Collector, p *report.Path, name string) {
	const example = `a name of three or more parts, such as "check.example.com"`
	if c.Present(p, name, example) && len(validation.IsFullyQualifiedName(new(field.Path), name)) > 0 {
		c.Invalid(p, name, "use %s, in lower case", example)
	}
}

func checkWebhook(c *report.Collector, p *report.Path, hook *webhook, allowed leniency) {
	for i := range hook.Rules {
		checkRule(c, p.Child("rules").Index(i), &hook.Rules[i])
	}
	checkFailurePolicy(c, p, hook.FailurePolicy)
	checkMatchPolicy(c, p, hook.MatchPolicy)
	effects := noSideEffects()
	if allowed.sideEffects {
		effects = append(effects, admissionregistrationv1.SideEffectClassSome, admissionregistrationv1.SideEffectClassUnknown)
	}
	if hook.SideEffects == nil {
		c.Required(p.Child("sideEffects"), "use %s", report.Choices(effects...))
	}
	report.NilOrOneOf(c, p.Child("sideEffects"), hook.SideEffects, effects...)
	c.InRange(p.Child("timeoutSeconds"), int64(*hook.TimeoutSeconds), 1, 30)
	meta.SelectorShape(c, p.Child("namespaceSelector"), hook.NamespaceSelector)
	meta.SelectorShape(c, p.Child("objectSelector"), hook.ObjectSelector)
	if !allowed.selectorValues {
		meta.SelectorValues(c, p.Child("namespaceSelector"), hook.NamespaceSelector)
		meta.SelectorValues(c, p.Child("objectSelector"), hook.ObjectSelector)
	}
	report.NilOrOneOf(c, p.Child("reinvocationPolicy"), hook.ReinvocationPolicy,
		admissionregistrationv1.NeverReinvocationPolicy, admissionregistrationv1.IfNeededReinvocationPolicy)
	checkClientConfig(c, p.Child("clientConfig"), &hook.ClientConfig)
	checkReviewVersions(c, p.Child("admissionReviewVersions"), hook.AdmissionReviewVersions, allowed.unknownReviews)
}

func checkReviewVersions(c *report.Collector, p *report.Path, versions []string, unknownAllowed bool) {
	if len(versions) == 0 {
		c.Required(p, `give the versions of AdmissionReview that the webhook reads, such as "v1"`)
		return
	}
	seen := map[string]bool{}
	for i, version := range versions {
		if seen[version] {
			c.Invalid(p.Index(i), version, "give each version once")
			continue
		}
		seen[version] = true
		c.Reasons(p.Index(i), version, validation.IsDNS1035Label(version))
	}
	if !unknownAllowed && !slices.ContainsFunc(versions, isKnownReview) {
		c.Invalid(p, slices.Clone(versions), `the server sends none of these: add "v1"`)
	}
}
