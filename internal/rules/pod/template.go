package pod

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/feature"
	"github.com/kuberules/kuberules/internal/report"
)

// What a workload does with its template, in the order of rules.Kind: [Read],
// [Prepare], [Validate], [Warn] and [Advise]. For a new object, old is nil.

// Host is what differs between the objects that hold a pod spec. The zero value is a
// workload whose controller copies the template as it is.
type Host struct {
	// Bare is set if the template is a Pod's own metadata and spec, and Name is that Pod's.
	Bare bool
	Name string
	// AddedLabels are the keys of the labels that the controller gives each pod.
	AddedLabels []string
}

// Read makes of a template what the server makes of it on reading it.
func Read(on *feature.Set, template *corev1.PodTemplateSpec) {
	Default(on, template)
	Normalize(template)
}

// Normalize removes what does not survive the server's store.
func Normalize(template *corev1.PodTemplateSpec) {
	DropAnnotations(template)
	// The store does not tell an empty list from none, and this one shows in JSON.
	for i := range template.Spec.Volumes {
		if projected := template.Spec.Volumes[i].Projected; projected != nil && len(projected.Sources) == 0 {
			projected.Sources = nil
		}
	}
}

// Prepare drops the fields of closed gates from the template at p, and advises of each.
func Prepare(c *report.Collector, p *report.Path, template, old *corev1.PodTemplateSpec) {
	open := NoGates
	if old != nil {
		open = Open(old)
	}
	WarnDropped(c, p, template, open)
	Drop(template, open)
}

// Validate checks the metadata and the spec of the template at p.
func Validate(c *report.Collector, p *report.Path, host Host, template, old *corev1.PodTemplateSpec) {
	checker := Checker{Collector: c}
	if old != nil {
		scratch := c.Scratch()
		before := Checker{Collector: &scratch}
		before.Metadata(p, old)
		before.Spec(p, nil, old)
		checker.Forgiven = before.Seen
	}
	if host.Bare {
		checker.spec = &template.Spec
		checker.annotations(p.Child("metadata").Child("annotations"), template.Annotations)
	} else {
		checker.Metadata(p, template)
	}
	checker.Spec(p, nil, template)
}

// ValidateEndless checks the template at p of a workload whose pods run until they are deleted.
func ValidateEndless(c *report.Collector, p *report.Path, template *corev1.PodTemplateSpec) {
	spec := p.Child("spec")
	if policy := template.Spec.RestartPolicy; policy != "" && policy != corev1.RestartPolicyAlways {
		c.Unsupported(spec.Child("restartPolicy"), string(policy), `the pods of this kind always restart: use "Always"`)
	}
	if template.Spec.ActiveDeadlineSeconds != nil {
		c.Forbidden(spec.Child("activeDeadlineSeconds"), "the pods of this kind have no deadline: remove it")
	}
}

// Advise reports what the server stores in the template at p, and then cannot work.
func Advise(c *report.Collector, p *report.Path, host Host, template *corev1.PodTemplateSpec) {
	if host.Bare {
		return
	}
	refusals := c.Scratch()
	refusals.ObjectPaths = true
	AsPod(&refusals, p, template, host.AddedLabels...)
	c.WarnOf(report.PodRefused, refusals.Errors, "the server takes this, and then refuses its pods")
}
