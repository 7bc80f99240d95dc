// Package claim holds the rules and defaults for claims, wherever they are embedded.
package claim

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/quantity"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// Template checks a claim as the server checks one that is made from it. The name
// is optional, as whoever makes the claims may supply it.
func Template(c *report.Collector, p *report.Path, claim *corev1.PersistentVolumeClaim) {
	if claim.Name != "" {
		c.DNSSubdomain(p.Child("metadata").Child("name"), claim.Name)
	}
	Metadata(c, p.Child("metadata"), &claim.ObjectMeta)
	Spec(c, p.Child("spec"), &claim.Spec)
}

// Metadata checks what a controller copies from a template to its claims.
func Metadata(c *report.Collector, p *report.Path, m *metav1.ObjectMeta) {
	meta.Labels(c, p.Child("labels"), m.Labels)
	meta.Annotations(c, p.Child("annotations"), m.Annotations)
	meta.Finalizers(c, p.Child("finalizers"), m.Finalizers)
}

// Spec checks the spec of a claim.
func Spec(c *report.Collector, p *report.Path, spec *corev1.PersistentVolumeClaimSpec) {
	accessModes(c, p.Child("accessModes"), spec.AccessModes)
	meta.Selector(c, p.Child("selector"), spec.Selector)
	storage(c, p.Child("resources").Odd(report.ClaimStorage), spec.Resources.Requests)
	report.NilOrOneOf(c, p.Child("volumeMode"), spec.VolumeMode, corev1.PersistentVolumeFilesystem, corev1.PersistentVolumeBlock)
	if class := ptr.Deref(spec.StorageClassName, ""); class != "" {
		c.DNSSubdomain(p.Child("storageClassName"), class)
	}
	if class := ptr.Deref(spec.VolumeAttributesClassName, ""); class != "" {
		c.DNSSubdomain(p.Child("volumeAttributesClassName"), class)
	}
	dataSources(c, p, spec.DataSource, spec.DataSourceRef)
}

func accessModes(c *report.Collector, p *report.Path, modes []corev1.PersistentVolumeAccessMode) {
	if len(modes) == 0 {
		c.Required(p, `give at least one access mode, such as "ReadWriteOnce"`)
	}
	shared := []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce, corev1.ReadOnlyMany, corev1.ReadWriteMany}
	anyShared := false
	for i, mode := range modes {
		report.OneOf(c, p.OddIndex(report.NoIndex, i), mode, shared[0], shared[1], shared[2], corev1.ReadWriteOncePod)
		anyShared = anyShared || slices.Contains(shared, mode)
	}
	if anyShared && slices.Contains(modes, corev1.ReadWriteOncePod) {
		c.Forbidden(p, "ReadWriteOncePod stands alone: remove it, or the other modes")
	}
}

func storage(c *report.Collector, p *report.Path, requests corev1.ResourceList) {
	size, ok := requests[corev1.ResourceStorage]
	if !ok {
		c.Required(p, "give the size of the volume in requests.storage")
	} else if size, ok := rules.Amount(c, p, size); ok && size.Sign() <= 0 {
		c.Invalid(p, quantity.Text(size), "use a size above 0")
	}
}

func dataSources(c *report.Collector, p *report.Path, source *corev1.TypedLocalObjectReference, ref *corev1.TypedObjectReference) {
	if source != nil {
		dataSource(c, p.Child("dataSource"), ptr.Deref(source.APIGroup, ""), source.Kind, source.Name)
	}
	if ref == nil {
		return
	}
	dataSource(c, p.Child("dataSourceRef"), ptr.Deref(ref.APIGroup, ""), ref.Kind, ref.Name)
	namespace := ptr.Deref(ref.Namespace, "")
	if namespace != "" {
		c.DNSLabel(p.Child("dataSourceRef").Child("namespace"), namespace)
	}
	switch {
	case source == nil:
	case namespace != "":
		c.Invalid(p.OddKey(report.NoField, "dataSource"), source.Name, "dataSourceRef has a namespace, which dataSource cannot express: remove dataSource")
	case !ptr.Equal(source.APIGroup, ref.APIGroup) || source.Kind != ref.Kind || source.Name != ref.Name:
		c.Invalid(p.OddKey(report.NoField, "dataSource"), source.Name, "dataSource and dataSourceRef differ: make them equal, or remove one")
	}
}

func dataSource(c *report.Collector, p *report.Path, group, kind, name string) {
	c.Present(p.Child("name"), name, "the source's name")
	c.Present(p.Child("kind"), kind, "the source's kind")
	if group != "" {
		c.DNSSubdomain(p.Child("apiGroup"), group)
	} else if kind != "PersistentVolumeClaim" {
		c.Invalid(p, kind, "give an apiGroup: without one, the kind can only be PersistentVolumeClaim")
	}
}

// WarnSpec gives the server's warnings for the spec of a claim.
func WarnSpec(c *report.Collector, p *report.Path, spec *corev1.PersistentVolumeClaimSpec) {
	rules.WarnFractions(c, p.Child("resources").Child("requests"), spec.Resources.Requests, corev1.ResourceStorage)
	rules.WarnFractions(c, p.Child("resources").Child("limits"), spec.Resources.Limits, corev1.ResourceStorage)
}
