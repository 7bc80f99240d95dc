package core

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/value/quantity"
)

// keepsPodAnnotations refuses a change to the annotations that a node has acted on.
func keepsPodAnnotations(c *report.Collector, obj, old *corev1.Pod) {
	var changed []string
	for _, annotations := range []map[string]string{obj.Annotations, old.Annotations} {
		for key := range annotations {
			value, has := obj.Annotations[key]
			was, had := old.Annotations[key]
			if (has != had || value != was) && (key == corev1.MirrorPodAnnotationKey || strings.HasPrefix(key, appArmorPrefix)) {
				changed = append(changed, key)
			}
		}
	}
	slices.Sort(changed)
	for _, key := range slices.Compact(changed) {
		p := report.Root("metadata").Child("annotations").Key(key)
		c.Forbidden(p, rules.CannotChange, rules.Frozen(c, p, annotationOf(obj, key), annotationOf(old, key)))
	}
}

func annotationOf(obj *corev1.Pod, key string) *string {
	if value, ok := obj.Annotations[key]; ok {
		return &value
	}
	return nil
}

// validatePodUpdate checks the few fields that may change, and then that no other has.
// The server stops at the first of the faults that return early.
func validatePodUpdate(c *report.Collector, obj, stored *corev1.Pod) {
	p, spec, old := report.Root("spec"), &obj.Spec, &stored.Spec
	if !keepsContainers(c, p.Child("containers"), spec.Containers, old.Containers) ||
		!keepsContainers(c, p.Child("initContainers"), spec.InitContainers, old.InitContainers) ||
		!keepsDeadline(c, p.Child("activeDeadlineSeconds"), spec.ActiveDeadlineSeconds, old.ActiveDeadlineSeconds) {
		return
	}
	keepsTolerations(c, p.Child("tolerations"), spec.Tolerations, old.Tolerations)
	addsNoGate(c, p.Child("schedulingGates"), spec.SchedulingGates, old.SchedulingGates)
	if c.On(feature.PodResizeByUpdate) {
		keepsQOSClass(c, obj, stored)
	}

	rest := *spec
	rest.Containers, rest.InitContainers = withImages(spec.Containers, old.Containers), withImages(spec.InitContainers, old.InitContainers)
	rest.ActiveDeadlineSeconds, rest.Tolerations, rest.SchedulingGates = old.ActiveDeadlineSeconds, old.Tolerations, old.SchedulingGates
	if resizesByUpdate(c) {
		undoResize(rest.Containers, old.Containers)
	}
	if len(old.SchedulingGates) > 0 {
		gatedPodNodeSelection(c, p, spec, old)
		rest.NodeSelector, rest.Affinity = old.NodeSelector, withNodeAffinity(spec.Affinity, old.Affinity)
	}
	if changed := rules.Frozen(c, p, &rest, old); changed != "" {
		c.Forbidden(p, "only images, activeDeadlineSeconds, tolerations and schedulingGates can change in a pod: delete it and create it again, or undo %s", changed)
	}
}

func keepsContainers(c *report.Collector, p *report.Path, containers, old []corev1.Container) bool {
	if len(containers) != len(old) {
		c.Forbidden(p, "a pod keeps its containers: delete it and create it again, or undo %s", rules.Frozen(c, p, containers, old))
	}
	return len(containers) == len(old)
}

func withImages(containers, from []corev1.Container) []corev1.Container {
	containers = slices.Clone(containers)
	for i := range containers {
		containers[i].Image = from[i].Image
	}
	return containers
}

// keepsDeadline reports whether the server goes on to the other fields.
func keepsDeadline(c *report.Collector, p *report.Path, seconds, old *int64) bool {
	const format = "a pod's deadline can only come closer: delete it and create it again, or undo %s"
	switch {
	case seconds != nil && (*seconds < 0 || *seconds > math.MaxInt32):
		return false // which the rules of any pod spec report
	case old != nil && seconds == nil:
		c.Invalid(p, field.OmitValueType{}, format, rules.Frozen(c, p, seconds, old))
	case old != nil && *seconds > *old:
		c.Invalid(p, *seconds, format, rules.Frozen(c, p, seconds, old))
		return false
	}
	return true
}

func keepsTolerations(c *report.Collector, p *report.Path, tolerations, old []corev1.Toleration) {
	kept := map[corev1.Toleration]bool{}
	for _, t := range tolerations {
		t.TolerationSeconds = nil
		kept[t] = true
	}
	for _, t := range old {
		if t.TolerationSeconds = nil; !kept[t] {
			c.Forbidden(p, "a pod keeps its tolerations, and only their seconds can change: delete it and create it again, or undo %s",
				rules.Frozen(c, p, tolerations, old))
			return
		}
	}
}

func addsNoGate(c *report.Collector, p *report.Path, gates, old []corev1.PodSchedulingGate) {
	last := map[string]int{}
	for i, gate := range gates {
		last[gate.Name] = i
	}
	for _, gate := range old {
		delete(last, gate.Name)
	}
	for _, i := range slices.Sorted(maps.Values(last)) {
		at := p.Index(i).Child("name")
		c.Frozen = append(c.Frozen, at.String())
		c.Forbidden(at, "a pod cannot gain the gate %q: remove it, or delete the pod and create it again", gates[i].Name)
	}
}

// gatedPodNodeSelection lets a pod that waits at a gate rule out more nodes, and no fewer.
func gatedPodNodeSelection(c *report.Collector, p *report.Path, spec, old *corev1.PodSpec) {
	const format = "a waiting pod can only add to this: delete it and create it again, or undo %s"
	for key, was := range old.NodeSelector {
		if value, ok := spec.NodeSelector[key]; !ok || value != was {
			at := p.Child("nodeSelector")
			c.Invalid(at, field.OmitValueType{}, format, rules.Frozen(c, at, spec.NodeSelector, old.NodeSelector))
			break
		}
	}

	terms, oldTerms := requiredNodeTerms(spec), requiredNodeTerms(old)
	p = p.Child("affinity").Child("nodeAffinity").Child("requiredDuringSchedulingIgnoredDuringExecution").Child("nodeSelectorTerms")
	if len(oldTerms) > 0 && len(terms) != len(oldTerms) {
		c.Invalid(p, field.OmitValueType{}, "a waiting pod can only add to each term: delete it and create it again, or undo %s", rules.Frozen(c, p, terms, oldTerms))
		return
	}
	for i, was := range oldTerms {
		if !extendsTerm(terms[i], was) {
			c.Invalid(p.Index(i), field.OmitValueType{}, format, rules.Frozen(c, p.Index(i), terms[i], was))
		}
	}
}

func requiredNodeTerms(spec *corev1.PodSpec) []corev1.NodeSelectorTerm {
	if a := spec.Affinity; a != nil && a.NodeAffinity != nil && a.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution != nil {
		return a.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms
	}
	return nil
}

// extendsTerm reports whether term starts with the requirements of old. An empty term
// matches no node, so anything added to it widens it.
func extendsTerm(term, old corev1.NodeSelectorTerm) bool {
	startsWith := func(list, start []corev1.NodeSelectorRequirement) bool {
		return len(list) >= len(start) && quantity.DeepEqual(list[:len(start)], start)
	}
	if len(old.MatchExpressions)+len(old.MatchFields) == 0 {
		return len(term.MatchExpressions)+len(term.MatchFields) == 0
	}
	return startsWith(term.MatchExpressions, old.MatchExpressions) && startsWith(term.MatchFields, old.MatchFields)
}

// withNodeAffinity returns affinity with the node affinity of old.
func withNodeAffinity(affinity, old *corev1.Affinity) *corev1.Affinity {
	result, was := ptr.Deref(affinity, corev1.Affinity{}), cmp.Or(old, &corev1.Affinity{})
	if quantity.DeepEqual(result.NodeAffinity, was.NodeAffinity) {
		return affinity
	}
	if result.NodeAffinity = was.NodeAffinity; old == nil && result == (corev1.Affinity{}) {
		return nil
	}
	return &result
}
