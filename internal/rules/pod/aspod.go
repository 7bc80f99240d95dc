package pod

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules/meta"
	"github.com/kuberules/kuberules/internal/value/quantity"
)

// ValidatePods reports why the server would refuse the pods made from the template at p,
// beyond what [Validate] finds. It stores such a template all the same.
func ValidatePods(c *report.Collector, p *report.Path, host Host, template *corev1.PodTemplateSpec) {
	k, spec := newChecker(c, host, template, OldReview{open: c.Features}), p.Child("spec")
	if host.SpecUnchecked {
		k.podSpec(p, template.Annotations)
	}
	meta.Finalizers(c, p.Child("metadata").Child("finalizers"), template.Finalizers)
	k.barePod(spec, template.Annotations)
	if k.spec.HostNetwork {
		k.hostPorts(spec, true)
	}
	k.imageReferences(spec.Child("volumes"))
	k.mergedLabelKeys(spec, template.Labels, host.AddedLabels)
	k.impliedRequests(spec.Child("resources"))
}

// barePod applies the rules that a pod must meet and a template need not.
func (k *checker) barePod(spec *report.Path, annotations map[string]string) {
	for at, container := range containers(k.spec) {
		if at.role != ephemeralRole {
			k.imageSpelling(spec.Child(at.role.field()).Index(at.index), container)
		}
	}
	if k.bare && k.spec.ServiceAccountName == "" { // in a cluster, an admission plugin gives a controller's pods one
		k.noTokens(spec.Child("volumes"))
	}
	if k.spec.NodeName != "" && len(k.spec.SchedulingGates) > 0 && !k.oldReview.exists {
		k.Forbidden(spec.Child("nodeName"), "a pod that waits at schedulingGates has no node yet: remove one of the two")
	}
	if k.refusesClaims(annotations) {
		k.Forbidden(spec.Child("resourceClaims").ReportedAt(report.Root("[]")), "a mirror pod cannot have these: remove them")
	}
}

// imageReferences is for the releases that require one only in a pod.
func (k *checker) imageReferences(p *report.Path) {
	for i := range k.spec.Volumes {
		if image := k.spec.Volumes[i].Image; image != nil && !k.On(feature.TemplateImageReference) {
			k.imageReference(p.Index(i).Child("image"), image)
		}
	}
}

// mergedLabelKeys looks ahead to the server's adding matchLabelKeys to the
// selector beside them, which it does for each that the pod has as a label.
func (k *checker) mergedLabelKeys(spec *report.Path, labels map[string]string, addedLabels []string) {
	check := func(p *report.Path, selector *metav1.LabelSelector, keys []string) {
		if len(keys) == 0 {
			return
		}
		added := map[string]int{}
		for _, key := range keys {
			if _, ok := labels[key]; ok || slices.Contains(addedLabels, key) {
				added[key]++
			}
		}
		k.keysInSelector(p, selector, keys, func(key string, times int) bool { return times <= 1 && times+added[key] > 1 })
	}
	for i := range k.spec.TopologySpreadConstraints {
		constraint := &k.spec.TopologySpreadConstraints[i]
		if k.On(feature.MatchLabelKeysInPodTopologySpreadSelectorMerge) {
			check(spec.Child("topologySpreadConstraints").Index(i), constraint.LabelSelector, constraint.MatchLabelKeys)
		}
	}
	if k.spec.Affinity != nil {
		for at, term := range podTerms(k.spec.Affinity) {
			check(spec.Child("affinity").Child(at.side).Child(at.list).Index(at.index).Odd(at.step()), term.LabelSelector, term.MatchLabelKeys)
		}
	}
}

// impliedRequests looks ahead to the server's filling in a pod's requests: a
// container's from its limits, and then the pod's from the containers'.
func (k *checker) impliedRequests(p *report.Path) {
	r := k.spec.Resources
	if r == nil {
		return
	}
	explicit := peak(k.spec, requestsOf)
	implied := peak(k.spec, func(c *corev1.Container) corev1.ResourceList {
		requests := corev1.ResourceList{}
		maps.Copy(requests, c.Resources.Limits)
		maps.Copy(requests, c.Resources.Requests)
		return requests
	})
	for _, name := range slices.Sorted(maps.Keys(implied)) {
		list := "requests"
		own, ok := r.Requests[name]
		if ok && Exceeds(explicit[name], own) {
			continue // a fault of the template already
		}
		if !ok && CanOvercommit(name) {
			list = "limits"
			own, ok = r.Limits[name]
		}
		if ok && Exceeds(implied[name], own) {
			own, _ = quantity.Stored(own)
			k.Invalid(p.Child(list).Key(string(name)), quantity.Text(own),
				"use at least %s, which the containers request together; one without a request asks for its limit", quantity.Text(implied[name]))
		}
	}
}
