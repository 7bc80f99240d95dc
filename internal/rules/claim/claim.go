// Package claim holds the rules and defaults for claims, wherever they are embedded.
package claim

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
	"github.com/kuberules/kuberules/internal/value/quantity"
)

// Template checks a claim as the server checks one that is made from it. The name
// is optional, as whoever makes the claims may supply it.
func Template(c *report.Collector, p *report.Path, claim *corev1.PersistentVolumeClaim) {
	if claim.Name != "" {
		c.DNSSubdomain(p.Child("metadata").Child("name"), claim.Name)
	}
	Metadata(c, p.Child("metadata"), &claim.ObjectMeta)
	TemplateSpec(c, p.Child("spec"), &claim.Spec)
}

// TemplateSpec is [Spec] for a template, in which the server stores the field of a
// disabled gate unchecked.
func TemplateSpec(c *report.Collector, p *report.Path, spec *corev1.PersistentVolumeClaimSpec) {
	checked := *spec
	if !c.On(feature.VolumeAttributesClass) {
		checked.VolumeAttributesClassName = nil
	}
	Spec(c, p, &checked)
}

// Metadata checks what a controller copies from a template to its claims.
func Metadata(c *report.Collector, p *report.Path, m *metav1.ObjectMeta) {
	meta.Labels(c, p.Child("labels"), m.Labels)
	meta.Annotations(c, p.Child("annotations"), m.Annotations)
	meta.Finalizers(c, p.Child("finalizers"), m.Finalizers)
}

// Spec checks the spec of a new claim.
func Spec(c *report.Collector, p *report.Path, spec *corev1.PersistentVolumeClaimSpec) {
	UpdatedSpec(c, p, spec, &corev1.PersistentVolumeClaimSpec{})
}

// UpdatedSpec is [Spec], but allows the faults that old has from an earlier release.
func UpdatedSpec(c *report.Collector, p *report.Path, spec, old *corev1.PersistentVolumeClaimSpec) {
	AccessModes(c, p.Child("accessModes"), spec.AccessModes)
	meta.UpdatedSelector(c, p.Child("selector"), spec.Selector, old.Selector)
	storage(c, p.Child("resources").Odd(report.ClaimStorage), spec.Resources.Requests)
	report.NilOrOneOf(c, p.Child("volumeMode"), spec.VolumeMode, corev1.PersistentVolumeFilesystem, corev1.PersistentVolumeBlock)
	if class := ptr.Deref(spec.StorageClassName, ""); class != "" {
		c.DNSSubdomain(p.Child("storageClassName"), class)
	}
	if class := ptr.Deref(spec.VolumeAttributesClassName, ""); class != "" {
		c.DNSSubdomain(p.Child("volumeAttributesClassName"), class)
	}
	dataSources(c, p, spec.DataSource, spec.DataSourceRef, namesGroup(old))
}

// AccessModes checks those of a claim or a volume.
func AccessModes(c *report.Collector, p *report.Path, modes []corev1.PersistentVolumeAccessMode) {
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

// WarnSpec gives the server's warnings for the spec of a claim.
func WarnSpec(c *report.Collector, p *report.Path, spec *corev1.PersistentVolumeClaimSpec) {
	rules.WarnFractions(c, p.Child("resources").Child("requests"), spec.Resources.Requests, corev1.ResourceStorage)
	rules.WarnFractions(c, p.Child("resources").Child("limits"), spec.Resources.Limits, corev1.ResourceStorage)
}

// AdviseSpec reports what the server stores in the spec of a claim, and then cannot work.
func AdviseSpec(c *report.Collector, p *report.Path, spec *corev1.PersistentVolumeClaimSpec) {
	// Beside a volume's name or a selector, the empty class is how one asks for a volume that exists.
	if class := spec.StorageClassName; class != nil && *class == "" && spec.VolumeName == "" && spec.Selector == nil {
		c.Warn(report.EmptyStorageClass, p.Child("storageClassName"),
			`"" is not the default class but none, so no volume is provisioned and the claim stays Pending until someone makes one: remove the field, or name a class`)
	}
}
