package pod

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/feature"
	"github.com/kuberules/kuberules/internal/report"
)

// What a workload does with its template, in the order of rules.Kind: [Read],
// [Prepare], [Validate], [Warn] and [Advise]. For a new object, old is nil.

// Host is what differs between the objects that hold a pod spec.
type Host struct {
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
func Validate(c *report.Collector, p *report.Path, _ Host, template, old *corev1.PodTemplateSpec) {
	checker := Checker{Collector: c}
	if old != nil {
		scratch := c.Scratch()
		before := Checker{Collector: &scratch}
		before.Metadata(p, old)
		before.Spec(p, nil, old)
		checker.Forgiven = before.Seen
	}
	checker.Metadata(p, template)
	checker.Spec(p, nil, template)
}

// Advise reports what the server stores in the template at p, and then cannot work.
func Advise(c *report.Collector, p *report.Path, host Host, template *corev1.PodTemplateSpec) {
	refusals := c.Scratch()
	refusals.ObjectPaths = true
	AsPod(&refusals, p, template, host.AddedLabels...)
	c.WarnOf(report.PodRefused, refusals.Errors, "the server takes this, and then refuses its pods")
}
