package pod

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
)

// The server drops a field whose gate is off, unless the old template uses that gate already.

// Prepare drops the fields of disabled gates from the template at p, and advises of each.
func Prepare(c *report.Collector, p *report.Path, template, old *corev1.PodTemplateSpec) {
	AdviseDropped(c, p, template, old)
	Drop(c, p, template, old)
}

// Drop is [Prepare] without the advice.
func Drop(c *report.Collector, p *report.Path, template, old *corev1.PodTemplateSpec) {
	w := gateWalk{task: dropDisabled, on: withGatesInUse(c.Features, old), c: c}
	w.spec(p.Child("spec"), &template.Spec)
}

// AdviseDropped advises of all that [Normalize] and [Drop] would take from the template at p.
func AdviseDropped(c *report.Collector, p *report.Path, template, old *corev1.PodTemplateSpec) {
	for _, key := range droppedAnnotations(template) {
		c.Warn(report.DroppedField, p.Child("metadata").Child("annotations").Key(key),
			"the server drops this annotation without a word: use spec.initContainers")
	}
	w := gateWalk{task: adviseDisabled, on: withGatesInUse(c.Features, old), c: c}
	w.spec(p.Child("spec"), &template.Spec)
}

// AsPrepared is for a kind that is judged as it was sent. It calls judge with the template
// at p, or with a copy if the server would drop a part of it.
func AsPrepared(c *report.Collector, p *report.Path, template, old *corev1.PodTemplateSpec, judge func(*corev1.PodTemplateSpec)) {
	on := withGatesInUse(c.Features, old)
	if !Gated(&on, template) {
		judge(template)
		return
	}
	sentNewer, sentGaps := c.Newer, c.Gaps
	template, c.Newer = template.DeepCopy(), maps.Clone(c.Newer)
	dropAnnotations(template)
	Drop(c, p, template, old)
	judge(template)
	c.Newer, c.Gaps = sentNewer, sentGaps
}

// Gated reports whether the cluster would drop a part of the template from a new object.
func Gated(on *feature.Set, template *corev1.PodTemplateSpec) bool {
	w := gateWalk{task: detectDisabled, on: *on}
	w.spec(nil, &template.Spec)
	return w.found || len(droppedAnnotations(template)) > 0
}

// withGatesInUse returns the cluster with those gates on too whose fields old has. old may be nil.
func withGatesInUse(on feature.Set, old *corev1.PodTemplateSpec) feature.Set {
	if old == nil {
		return on
	}
	w := gateWalk{task: collectGatesInUse, on: on}
	w.spec(nil, &old.Spec)
	return w.on
}

// dropAnnotations removes those that the server drops from any template, old or new.
func dropAnnotations(template *corev1.PodTemplateSpec) {
	for _, key := range droppedAnnotations(template) {
		delete(template.Annotations, key)
	}
}

func droppedAnnotations(template *corev1.PodTemplateSpec) []string {
	var found []string
	for key := range template.Annotations {
		switch key {
		case "pod.alpha.kubernetes.io/init-containers", "pod.alpha.kubernetes.io/init-container-statuses",
			"pod.beta.kubernetes.io/init-containers", "pod.beta.kubernetes.io/init-container-statuses":
			found = append(found, key)
		}
	}
	slices.Sort(found)
	return found
}

// gateWalk visits the gated fields, which gates.go lists, for one task.
type gateWalk struct {
	task task
	on   feature.Set
	// c is nil unless the task is advising or dropping.
	c *report.Collector
	// found is set once there is something to drop.
	found bool
}

type task int

const (
	detectDisabled task = iota
	collectGatesInUse
	adviseDisabled
	dropDisabled
)

// drops is asked for each gated field that is set, and says whether to remove it now.
func (w *gateWalk) drops(gate feature.Feature, p *report.Path) bool {
	if w.task == collectGatesInUse {
		w.on = w.on.With(gate, true)
	}
	return w.dropsWithGate(gate, p)
}

// dropsWithGate is drops for a field that goes with the others of its gate, but does not
// keep that gate open for an update.
func (w *gateWalk) dropsWithGate(gate feature.Feature, p *report.Path) bool {
	if !w.dropsSilently(gate) {
		if w.task == adviseDisabled && !w.on.On(gate) {
			w.c.WarnDropped(p, gate)
		}
		return false
	}
	if len(w.c.Newer) > 0 {
		w.c.Newer.Replace(p.String(), nil)
	}
	return true
}

// dropsSilently is dropsWithGate for a change that loses nothing, and needs no advice.
func (w *gateWalk) dropsSilently(gate feature.Feature) bool {
	closed := !w.on.On(gate)
	w.found = w.found || closed
	return closed && w.task == dropDisabled
}
