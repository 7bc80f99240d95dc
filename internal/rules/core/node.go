package core

import (
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/release/newer"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
	"github.com/kuberules/kuberules/internal/value/lists"
	"github.com/kuberules/kuberules/internal/value/quantity"
)

// Node returns the rules of that kind.
func Node() rules.Kind[*corev1.Node] {
	return rules.Kind[*corev1.Node]{
		Meta:  meta.Kind{}.Always,
		Write: rules.Write[*corev1.Node]{Default: defaultNode, Prepare: prepareNode, Validate: validateNode, Warn: warnNode, Store: storeNode},
		Diff:  rules.Diff[*corev1.Node]{Inherit: inheritNode},
		Status: &rules.Status[*corev1.Node]{
			Copy:         func(to, from *corev1.Node) { to.Status = from.Status },
			Meta:         meta.Kind{FixedName: true}.Always,
			KeptOnCreate: true, // a kubelet registers its node with a status
			Ungated:      []string{"status.declaredFeatures"},
			Prepare:      prepareNodeStatus,
			Validate:     validateNodeUpdate,
		},
	}
}

func defaultNode(_ *feature.Set, node *corev1.Node) {
	// podCIDR is the first of podCIDRs. Where they disagree, the older field wins.
	switch spec := &node.Spec; {
	case spec.PodCIDR != "" && (len(spec.PodCIDRs) == 0 || spec.PodCIDRs[0] != spec.PodCIDR):
		spec.PodCIDRs = []string{spec.PodCIDR}
	case len(spec.PodCIDRs) > 0:
		spec.PodCIDR = spec.PodCIDRs[0]
	}
	rules.Round(node.Status.Capacity)
	rules.Round(node.Status.Allocatable)
	if node.Status.Allocatable == nil {
		node.Status.Allocatable = node.Status.Capacity.DeepCopy()
	}
}

func prepareNode(c *report.Collector, node, old *corev1.Node) {
	if node.Spec.ConfigSource != nil && (old == nil || old.Spec.ConfigSource == nil) {
		c.Warn(report.DroppedField, report.Root("spec").Child("configSource"), "no kubelet reads this any more, and the server drops it: remove it")
		node.Spec.ConfigSource = nil
	}
	if old == nil {
		node.Status.Config = nil
	}
	dropDisabledNodeStatus(c, node, old)
}

func validateNode(c *report.Collector, node, old *corev1.Node) {
	validateNodeContent(c, node)
	podCIDRs(c, report.Root("spec").Child("podCIDRs"), node.Spec.PodCIDRs)
	preemptionPolicy(c, report.Root("spec").Child("podPreemptionPolicy"))
	nodeSwap(c, report.Root("status").Child("nodeInfo").Child("swap"), node.Status.NodeInfo.Swap)
	if old != nil {
		nodeChanges(c, node, old)
	}
}

// validateNodeUpdate is all that the server checks in an update of the status.
func validateNodeUpdate(c *report.Collector, node, old *corev1.Node) {
	validateNodeContent(c, node)
	nodeChanges(c, node, old)
}

// validateNodeContent is what the server checks in every write.
func validateNodeContent(c *report.Collector, node *corev1.Node) {
	nodeAnnotations(c, report.Root("metadata").Child("annotations"), node.Annotations)
	taints(c, report.Root("spec").Child("taints").ReportedAt(report.Root("metadata").Child("taints")), node.Spec.Taints)
	nodeStatus(c, report.Root("status"), &node.Status)
}

// nodeChanges is what the server checks only in a node that exists.
func nodeChanges(c *report.Collector, node, old *corev1.Node) {
	p, spec := report.Root("spec"), &node.Spec
	if len(old.Spec.PodCIDRs) > 0 {
		rules.ForbidChange(c, p.Child("podCIDRs"), spec.PodCIDRs, old.Spec.PodCIDRs)
	}
	if old.Spec.ProviderID != "" {
		rules.ImmutableSince(c, feature.ProviderIDImmutableInvalid, p.Child("providerID"), spec.ProviderID, old.Spec.ProviderID)
	}
	rules.ForbidChange(c, p.Child("externalID"), spec.DoNotUseExternalID, old.Spec.DoNotUseExternalID)
	configSource(c, p.Child("configSource"), spec.ConfigSource, false)
	updatedNodeStatus(c, report.Root("status"), &node.Status)
}

func podCIDRs(c *report.Collector, p *report.Path, ranges []string) {
	families := map[bool]bool{}
	readable := true
	var seen lists.Seen[string]
	for i, text := range ranges {
		if seen.Again(text) && c.On(feature.RepeatedPodRangesRefused) {
			c.Duplicate(p.Index(i), text, "this range is listed already: remove one")
		}
		prefix, ok := c.CIDR(p.Index(i), text, nil)
		families[prefix.Addr().Is4()], readable = true, readable && ok
	}
	if len(ranges) < 2 {
		return
	}
	if !readable {
		c.Error(field.ErrorTypeInternal, p, nil, "the IP families cannot be told until each entry is a range: mend them")
	}
	if !readable || len(ranges) > len(families) {
		c.Invalid(p, slices.Clone(ranges), "give at most one IPv4 range and one IPv6 range")
	}
}

// preemptionPolicy lets an update keep a policy as it is, and in a changed one keep each owner's name.
func preemptionPolicy(c *report.Collector, at *report.Path) {
	const limit = 20
	policy, old := report.Newer[newer.NodePreemptionPolicy](c, at), report.OldNewer[newer.NodePreemptionPolicy](c, at)
	if policy == nil || quantity.DeepEqual(policy, old) {
		return
	}
	if gate := feature.InPlacePodVerticalScalingSchedulerPreemption; !c.On(gate) {
		c.Forbidden(at, "cannot change while the feature gate %s is off: keep it as it is, or remove it", gate.Name())
		return
	}
	p, owners := at.Child("disableResizePreemption"), policy.DisableResizePreemption
	if !rules.AtMost(c, p, len(owners), limit) {
		return
	}
	var seen lists.Seen[string]
	for i, owner := range owners {
		if old == nil || !slices.Contains(old.DisableResizePreemption, owner) {
			c.QualifiedName(p.Index(i), owner)
		}
		if seen.Again(owner) {
			c.Duplicate(p.Index(i), owner, "this owner is listed already: remove one")
		}
	}
}

func taints(c *report.Collector, list *report.Path, taints []corev1.Taint) {
	var seen lists.Seen[corev1.Taint]
	for i, taint := range taints {
		p := list.Index(i)
		c.QualifiedName(p.Child("key"), taint.Key)
		c.LabelValue(p.Child("value"), taint.Value)
		report.RequiredOneOf(c, p.Child("effect"), taint.Effect, corev1.TaintEffectNoSchedule, corev1.TaintEffectPreferNoSchedule, corev1.TaintEffectNoExecute)
		if seen.Again(corev1.Taint{Key: taint.Key, Effect: taint.Effect}) {
			c.Duplicate(p, taint.Key, "another taint has this key and effect: remove one")
		}
	}
}

// nodeAnnotations checks the two annotations that hold JSON.
func nodeAnnotations(c *report.Collector, p *report.Path, annotations map[string]string) {
	if key := corev1.TaintsAnnotationKey; annotations[key] != "" {
		var list []corev1.Taint
		if err := json.Unmarshal([]byte(annotations[key]), &list); err != nil {
			c.Invalid(p.OddKey(report.NoKey, key), key, "use a JSON list of taints or, better, spec.taints")
		} else {
			taints(c, p.OddKey(report.DottedKey, key), list)
		}
	}
	if key := corev1.PreferAvoidPodsAnnotationKey; annotations[key] != "" {
		avoidedPods(c, p, key, annotations[key])
	}
}

func avoidedPods(c *report.Collector, annotations *report.Path, key, value string) {
	var avoided corev1.AvoidPods
	if err := json.Unmarshal([]byte(value), &avoided); err != nil {
		c.Invalid(annotations.Key(key).ReportedAt(annotations.Child("AvoidPods")), key, "use a JSON object with the list preferAvoidPods")
		return
	}
	for i, entry := range avoided.PreferAvoidPods {
		onServer := annotations.Child(key).Index(i).Child("PodSignature")
		if owner := entry.PodSignature.PodController; owner == nil {
			c.Required(annotations.Key(key).ReportedAt(onServer), "give entry %d a podSignature with a podController", i)
		} else if !ptr.Deref(owner.Controller, false) {
			c.Invalid(annotations.Key(key).ReportedAt(onServer.Child("PodController").Child("Controller")), false, "set controller to true in the podController of entry %d", i)
		}
	}
}

func warnNode(c *report.Collector, node, _ *corev1.Node) {
	p := report.Root("spec")
	if node.Spec.ConfigSource != nil {
		c.Warn(report.IgnoredField, p.Child("configSource"), "no kubelet reads this any more: remove it")
	}
	if node.Spec.DoNotUseExternalID != "" {
		c.Warn(report.IgnoredField, p.Child("externalID"), "nothing reads this any more: leave it out of new nodes")
	}
	for i, text := range node.Spec.PodCIDRs {
		c.WarnCIDRSpelling(p.Child("podCIDRs").Index(i), text)
	}
}

// inheritNode takes over what controllers assign once.
func inheritNode(desired, live *corev1.Node) {
	rules.Fill(&desired.Spec.ProviderID, live.Spec.ProviderID)
	if desired.Spec.PodCIDR == "" && len(desired.Spec.PodCIDRs) == 0 {
		desired.Spec.PodCIDR, desired.Spec.PodCIDRs = live.Spec.PodCIDR, slices.Clone(live.Spec.PodCIDRs)
	}
}
