package claim

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
)

// Prepare does to the spec of a claim of its own, and not of a template, what the server
// does before it validates: it drops fields, and makes the two sources agree. For a new
// claim old is nil; otherwise its sources are made to agree too.
func Prepare(c *report.Collector, p *report.Path, spec, old *corev1.PersistentVolumeClaimSpec) {
	if old == nil {
		old = &corev1.PersistentVolumeClaimSpec{}
	}
	rules.DropDisabled(c, p.Child("volumeAttributesClassName"), feature.VolumeAttributesClass, &spec.VolumeAttributesClassName, old.VolumeAttributesClassName)
	rules.DropDisabled(c, p.Child("dataSourceRef"), feature.AnyVolumeDataSource, &spec.DataSourceRef, old.DataSourceRef)
	if ref := spec.DataSourceRef; ref != nil && ptr.Deref(ref.Namespace, "") != "" {
		rules.DropDisabled(c, p.Child("dataSourceRef"), feature.CrossNamespaceVolumeDataSource, &spec.DataSourceRef, old.DataSourceRef)
	}
	if source := spec.DataSource; source != nil && spec.DataSourceRef == nil && old.DataSource == nil && old.DataSourceRef == nil && !claimOrSnapshot(source) {
		c.Warn(report.DroppedField, p.Child("dataSource"),
			"the server drops this without a word, as it is neither a PersistentVolumeClaim nor a VolumeSnapshot of snapshot.storage.k8s.io: use dataSourceRef")
		spec.DataSource = nil
	}
	if c.On(feature.AnyVolumeDataSource) {
		mirrorSources(spec)
		mirrorSources(old)
	}
}

func claimOrSnapshot(source *corev1.TypedLocalObjectReference) bool {
	group := ptr.Deref(source.APIGroup, "")
	return (group == "" && source.Kind == "PersistentVolumeClaim") || (group == "snapshot.storage.k8s.io" && source.Kind == "VolumeSnapshot")
}

// mirrorSources fills in dataSource from dataSourceRef, or the reverse.
func mirrorSources(spec *corev1.PersistentVolumeClaimSpec) {
	switch source, ref := spec.DataSource.DeepCopy(), spec.DataSourceRef.DeepCopy(); {
	case source != nil && ref == nil:
		spec.DataSourceRef = &corev1.TypedObjectReference{APIGroup: source.APIGroup, Kind: source.Kind, Name: source.Name}
	case source == nil && ref != nil && ptr.Deref(ref.Namespace, "") == "":
		spec.DataSource = &corev1.TypedLocalObjectReference{APIGroup: ref.APIGroup, Kind: ref.Kind, Name: ref.Name}
	}
}

func dataSources(c *report.Collector, p *report.Path, source *corev1.TypedLocalObjectReference, ref *corev1.TypedObjectReference, anyGroup bool) {
	if source != nil {
		dataSource(c, p.Child("dataSource"), ptr.Deref(source.APIGroup, ""), source.Kind, source.Name, anyGroup)
	}
	if ref == nil {
		return
	}
	dataSource(c, p.Child("dataSourceRef"), ptr.Deref(ref.APIGroup, ""), ref.Kind, ref.Name, anyGroup)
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

func dataSource(c *report.Collector, p *report.Path, group, kind, name string, anyGroup bool) {
	c.Present(p.Child("name"), name, "the source's name")
	c.Present(p.Child("kind"), kind, "the source's kind")
	if group != "" && !anyGroup {
		c.DNSSubdomain(p.Child("apiGroup"), group)
	}
	if group == "" && kind != "PersistentVolumeClaim" {
		c.Invalid(p, kind, "give an apiGroup: without one, the kind can only be PersistentVolumeClaim")
	}
}

// namesGroup reports whether a source has an apiGroup. An update is then not asked how one is spelt.
func namesGroup(spec *corev1.PersistentVolumeClaimSpec) bool {
	return (spec.DataSource != nil && spec.DataSource.APIGroup != nil) || (spec.DataSourceRef != nil && spec.DataSourceRef.APIGroup != nil)
}
