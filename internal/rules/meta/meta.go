// Package meta holds the rules for metadata, labels and selectors, and what the
// server does to metadata before it applies them.
package meta

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
)

// Kind says how the metadata of one kind is checked.
type Kind struct {
	Name NameFormat
	// Namespaced is false where the server clears the namespace.
	Namespaced bool
	// Generations is true where the server sets the generation.
	Generations bool
	// FixedName is true where an update does not check the name's format again.
	FixedName bool
	// AnyPrefix is true where generateName need not have the format of a name.
	AnyPrefix bool
	// Last is true where a new object's metadata gets only the check that all kinds share, and only if all else is well.
	Last bool
	// BareFinalizers and BareFinalizersOnUpdate are true where a finalizer needs no domain.
	BareFinalizers, BareFinalizersOnUpdate bool
}

// Always returns k for any release.
func (k Kind) Always(*feature.Set) Kind { return k }

// Create checks the metadata of a new object, as the client sent it.
func (k Kind) Create(c *report.Collector, sent *metav1.ObjectMeta) {
	p := report.Root("metadata")
	k.names(c, p, sent)
	if k.Namespaced && sent.Namespace != "" {
		c.DNSLabel(p.Child("namespace"), sent.Namespace)
	}
	if !k.Generations {
		c.NotNegative(p.Child("generation"), sent.Generation)
	}
	contents(c, p, sent)
	if !k.BareFinalizers {
		finalizerDomains(c, p.Child("finalizers"), sent.Finalizers)
	}
}

// Update checks the metadata of an update, as the client sent it.
func (k Kind) Update(c *report.Collector, sent, old *metav1.ObjectMeta) {
	p := report.Root("metadata")
	m := Updated(*sent, old)
	if k.FixedName {
		namesInURL(c, p, &m)
	} else {
		k.names(c, p, &m)
		GenerateNameInURL(c, &m)
	}
	contents(c, p, &m)
	if !k.BareFinalizersOnUpdate {
		finalizerDomains(c, p.Child("finalizers"), m.Finalizers)
	}

	unchanged(c, p.Child("name"), m.Name, old.Name)
	if k.Namespaced && m.Namespace != "" && old.Namespace != "" {
		unchanged(c, p.Child("namespace"), m.Namespace, old.Namespace)
	}
	if old.UID != "" {
		unchanged(c, p.Child("uid"), string(m.UID), string(old.UID))
	}
	deletion(c, p, &m, old)
}

// CheckOld checks the old metadata, for an update that cannot change it.
func CheckOld(c *report.Collector, old *metav1.ObjectMeta) {
	namesInURL(c, report.Root("metadata"), old)
	contents(c, report.Root("metadata"), old)
}

func unchanged(c *report.Collector, p *report.Path, value, old string) {
	if value != old {
		c.Invalid(p, value, "cannot change: keep %q", old)
	}
}

func deletion(c *report.Collector, p *report.Path, m, old *metav1.ObjectMeta) {
	if !m.DeletionTimestamp.Equal(old.DeletionTimestamp) {
		c.Invalid(p.Child("deletionTimestamp"), m.DeletionTimestamp.DeepCopy(), "only deleting the object sets this: remove it")
	}
	if !ptr.Equal(m.DeletionGracePeriodSeconds, old.DeletionGracePeriodSeconds) {
		c.Invalid(p.Child("deletionGracePeriodSeconds"), *m.DeletionGracePeriodSeconds, "only deleting the object sets this: remove it")
	}
	if old.DeletionTimestamp != nil {
		if added := sets.New(m.Finalizers...).Delete(old.Finalizers...); len(added) > 0 {
			c.Forbidden(p.Child("finalizers"), "the object is being deleted: do not add %q", sets.List(added))
		}
	}
}

func contents(c *report.Collector, p *report.Path, m *metav1.ObjectMeta) {
	Labels(c, p.Child("labels"), m.Labels)
	Annotations(c, p.Child("annotations"), m.Annotations)
	owners(c, p.Child("ownerReferences"), m.OwnerReferences)
	finalizerNames(c, p.Child("finalizers"), m.Finalizers)
}

// Finalizers checks a list of finalizers.
func Finalizers(c *report.Collector, p *report.Path, finalizers []string) {
	finalizerNames(c, p, finalizers)
	finalizerDomains(c, p, finalizers)
}

func finalizerDomains(c *report.Collector, p *report.Path, finalizers []string) {
	for i, name := range finalizers {
		FinalizerDomain(c, p.Index(i), name)
	}
}

// FinalizerDomain requires a domain in any finalizer but Kubernetes' own.
func FinalizerDomain(c *report.Collector, p *report.Path, name string) {
	standard := name == "kubernetes" || name == metav1.FinalizerOrphanDependents || name == metav1.FinalizerDeleteDependents
	if !standard && !strings.Contains(name, "/") {
		c.Invalid(p, name, `put a domain in front, as in "example.com/cleanup"`)
	}
}

func finalizerNames(c *report.Collector, p *report.Path, finalizers []string) {
	for i, name := range finalizers {
		c.QualifiedName(p.OddIndex(report.NoIndex, i), name)
	}
	if slices.Contains(finalizers, metav1.FinalizerOrphanDependents) && slices.Contains(finalizers, metav1.FinalizerDeleteDependents) {
		c.Invalid(p, slices.Clone(finalizers), "%q and %q contradict each other: keep one", metav1.FinalizerOrphanDependents, metav1.FinalizerDeleteDependents)
	}
}
