// Package pod holds the defaults and rules for pod specs, a file for each group of fields.
//
// A kind with a template calls [DefaultAndNormalize], [Prepare], [Validate], [Warn] and [Advise], in the
// order of rules.Kind. For a new object, old is nil.
//
// The rules take an unset field for its default, so they need no [DefaultAndNormalize]. They do expect
// the fields of disabled gates to be gone: see [Prepare] and [AsPrepared].
package pod

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// Host is what differs between the objects that hold a pod spec. The zero value is a
// workload whose controller copies the template as it is.
type Host struct {
	// Bare is set if the template is a Pod's own metadata and spec, and Name is that Pod's.
	Bare bool
	Name string
	// AddedLabels are the keys of the labels that the controller gives each pod.
	AddedLabels []string
	// Claims are the volumeClaimTemplates beside the template. Each stands for a volume.
	Claims []corev1.PersistentVolumeClaim
	// OwnIdentity is set if the controller overwrites hostname and subdomain.
	OwnIdentity bool
	// SpecUnchecked is set if the server stores any pod spec. Its faults are advice then.
	SpecUnchecked bool
}

// DefaultAndNormalize changes a template as the server does when it decodes one.
func DefaultAndNormalize(on *feature.Set, template *corev1.PodTemplateSpec) {
	Default(on, template)
	Normalize(template)
}

// Normalize removes what does not survive the server's store.
func Normalize(template *corev1.PodTemplateSpec) {
	dropAnnotations(template)
	spec := &template.Spec
	noneIfEmpty(&spec.Containers)
	if a := spec.Affinity; a != nil && a.NodeAffinity != nil && a.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution != nil {
		noneIfEmpty(&a.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms)
	}
	for i := range spec.Volumes {
		v := &spec.Volumes[i]
		if v.Projected != nil {
			noneIfEmpty(&v.Projected.Sources)
		}
		if v.CephFS != nil {
			noneIfEmpty(&v.CephFS.Monitors)
		}
		if v.RBD != nil {
			noneIfEmpty(&v.RBD.CephMonitors)
		}
	}
}

// noneIfEmpty is for the lists in whose JSON that shows: the store does not tell the two apart.
func noneIfEmpty[T any](list *[]T) {
	if len(*list) == 0 {
		*list = nil
	}
}

// Validate checks the metadata and the spec of the template at p.
func Validate(c *report.Collector, p *report.Path, host Host, template, old *corev1.PodTemplateSpec) {
	oldReview := ReviewOld(c, p, host, old)
	oldReview.Validate(c, p, host, template)
}

// Validate is the function of that name, for a caller that has looked at the [OldReview] itself.
func (oldReview *OldReview) Validate(c *report.Collector, p *report.Path, host Host, template *corev1.PodTemplateSpec) {
	k := newChecker(c, host, template, *oldReview)
	k.forgetUnusedRelaxedNames()
	k.template(p, host, template)
	ValidateResponders(c, p)
}

func (k *checker) template(p *report.Path, host Host, template *corev1.PodTemplateSpec) {
	if host.Bare { // whose metadata is checked like any object's
		k.annotations(p.Child("metadata").Child("annotations"), template.Annotations)
		k.barePod(p.Child("spec"), template.Annotations)
	} else {
		metadata := p.Odd(report.TemplateMetadata)
		meta.Labels(k.Collector, metadata.Child("labels"), template.Labels)
		meta.Annotations(k.Collector, metadata.Child("annotations"), template.Annotations)
		k.annotations(metadata.Child("annotations"), template.Annotations)
	}
	if !host.SpecUnchecked {
		k.podSpec(p, template.Annotations)
	}
}

// ValidateLongRunning checks the template at p of a workload whose pods run until they are deleted.
func ValidateLongRunning(c *report.Collector, p *report.Path, template *corev1.PodTemplateSpec) {
	spec := p.Child("spec")
	if policy := template.Spec.RestartPolicy; policy != "" && policy != corev1.RestartPolicyAlways {
		c.Unsupported(spec.Child("restartPolicy"), string(policy), `the pods of this kind always restart: use "Always"`)
	}
	if template.Spec.ActiveDeadlineSeconds != nil {
		c.Forbidden(spec.Child("activeDeadlineSeconds"), "the pods of this kind have no deadline: remove it")
	}
}
