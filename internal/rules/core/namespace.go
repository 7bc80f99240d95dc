package core

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// Namespace returns the rules of that kind.
func Namespace() rules.Kind[*corev1.Namespace] {
	return rules.Kind[*corev1.Namespace]{
		Meta: meta.Kind{Name: meta.Label}.Always,
		Write: rules.Write[*corev1.Namespace]{
			Default:  defaultNamespace,
			Prepare:  prepareNamespace,
			Validate: validateNamespace,
			Store:    func(_ *report.Collector, ns, _ *corev1.Namespace) { labelWithName(ns) }, // a generated name is known by now
		},
		Parts: map[string]*rules.Part[*corev1.Namespace]{"finalize": {
			Copy: func(to, from *corev1.Namespace) { to.Spec = from.Spec }, WritesMetadata: true, Unowned: []string{"status"}, Validate: validateFinalize,
		}},
		Status: &rules.Status[*corev1.Namespace]{
			Copy:     func(to, from *corev1.Namespace) { to.Status = from.Status },
			Validate: validateNamespaceStatus,
		},
	}
}

func defaultNamespace(_ *feature.Set, ns *corev1.Namespace) {
	labelWithName(ns)
	rules.Fill(&ns.Status.Phase, corev1.NamespaceActive)
}

func labelWithName(ns *corev1.Namespace) {
	if ns.Name != "" {
		metav1.SetMetaDataLabel(&ns.ObjectMeta, corev1.LabelMetadataName, ns.Name)
	}
}

func prepareNamespace(_ *report.Collector, ns, old *corev1.Namespace) {
	if old != nil {
		ns.Spec.Finalizers = slices.Clone(old.Spec.Finalizers) // only the subresource finalize changes them
		return
	}
	ns.Status.Phase = corev1.NamespaceActive
	if !slices.Contains(ns.Spec.Finalizers, corev1.FinalizerKubernetes) {
		ns.Spec.Finalizers = append(ns.Spec.Finalizers, corev1.FinalizerKubernetes)
	}
}

func validateNamespace(c *report.Collector, ns, _ *corev1.Namespace) {
	namespaceFinalizers(c, report.NoIndex, ns.Spec.Finalizers)
}

func validateFinalize(c *report.Collector, ns, _ *corev1.Namespace) {
	namespaceFinalizers(c, "[#]", ns.Spec.Finalizers)
}

func namespaceFinalizers(c *report.Collector, element report.Oddity, finalizers []corev1.FinalizerName) {
	for i, name := range finalizers {
		p := report.Root("spec").Child("finalizers").OddIndex(element, i)
		c.QualifiedName(p, string(name))
		meta.FinalizerDomain(c, p, string(name))
	}
}

func validateNamespaceStatus(c *report.Collector, ns, old *corev1.Namespace) {
	phase, state := corev1.NamespaceActive, "is not being deleted"
	if old.DeletionTimestamp != nil || ns.DeletionTimestamp != nil {
		phase, state = corev1.NamespaceTerminating, "is being deleted"
	}
	if ns.Status.Phase != phase {
		c.Invalid(report.Root("status").Odd(report.NamespacePhase), string(ns.Status.Phase), "the namespace %s: use %q", state, phase)
	}
}
