package core

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules/pod"
	"github.com/kuberules/kuberules/internal/value/quantity"
)

func preparePod(c *report.Collector, obj, old *corev1.Pod) {
	template := templateOf(obj)
	pod.Prepare(c, nil, template, templateOf(old))
	obj.Spec = template.Spec
	if c.On(feature.H2CContainerProbe) {
		pod.DefaultProtocols(&c.Newer, report.Root("spec"), &obj.Spec)
		if old != nil {
			pod.DefaultProtocols(&c.OldNewer, report.Root("spec"), &old.Spec)
		}
	}
	if old == nil {
		completePod(c, obj)
		obj.Status = initialPodStatus(&c.Features, obj)
		return
	}
	if c.On(feature.PodLevelResourcesFixDefaulting) {
		obj.Spec.Resources = cmp.Or(obj.Spec.Resources, old.Spec.Resources.DeepCopy())
	}
	if resizesByUpdate(c) {
		proposeResize(obj, old)
	}
	discarded := c.Scratch() // the status is the old pod's, and not the sender's concern
	dropPodStatus(&discarded, report.Root("status"), &obj.Status, old)
}

// completePod makes the changes that the server makes to a new pod only.
func completePod(c *report.Collector, obj *corev1.Pod) {
	on := &c.Features
	if on.On(feature.PodLevelResourcesFixDefaulting) {
		defaultPodResources(on, &obj.Spec)
	}
	mergeLabelKeys(on, &obj.Spec, obj.Labels)
	if obj.Spec.OS == nil || obj.Spec.OS.Name != corev1.Windows {
		syncAppArmor(c, obj)
	}
}

func initialPodStatus(on *feature.Set, obj *corev1.Pod) corev1.PodStatus {
	status := corev1.PodStatus{Phase: corev1.PodPending, QOSClass: qosClass(on, &obj.Spec)}
	if on.On(feature.SentQOSClassKept) {
		status.QOSClass = cmp.Or(obj.Status.QOSClass, status.QOSClass)
	}
	if len(obj.Spec.SchedulingGates) > 0 {
		status.Conditions = []corev1.PodCondition{{
			Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: corev1.PodReasonSchedulingGated,
			// Part of the stored object, and so the server's text and not ours.
			Message: "Scheduling is blocked due to non-empty scheduling gates",
		}}
	}
	return status
}

// identifyPod dates the condition of a gated pod.
func identifyPod(obj *corev1.Pod) {
	for i := range obj.Status.Conditions {
		obj.Status.Conditions[i].LastTransitionTime = obj.CreationTimestamp
	}
}

// qosClass goes by the resources of the pod as a whole if it has any, else by its containers'.
func qosClass(on *feature.Set, spec *corev1.PodSpec) corev1.PodQOSClass {
	asks, guaranteed := false, true
	weigh := func(r *corev1.ResourceRequirements) {
		for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory} {
			request, limit := r.Requests[name], r.Limits[name]
			asks = asks || request.Sign() > 0 || limit.Sign() > 0
			guaranteed = guaranteed && limit.Sign() > 0 && quantity.Equal(request, limit)
		}
	}
	if hasOwnResources(spec) || (spec.Resources != nil && !on.On(feature.PodLevelResourcesFixKubeletQOSClass)) {
		weigh(spec.Resources)
	} else {
		for container := range initAndRegularContainers(spec) {
			weigh(&container.Resources)
		}
	}
	switch {
	case !asks:
		return corev1.PodQOSBestEffort
	case guaranteed:
		return corev1.PodQOSGuaranteed
	}
	return corev1.PodQOSBurstable
}

// mergeLabelKeys adds to each selector the pod's own values of the label keys beside it.
func mergeLabelKeys(on *feature.Set, spec *corev1.PodSpec, labels map[string]string) {
	merge := func(selector *metav1.LabelSelector, operator metav1.LabelSelectorOperator, keys []string) {
		for _, key := range keys {
			if value, ok := labels[key]; ok && selector != nil {
				selector.MatchExpressions = append(selector.MatchExpressions, metav1.LabelSelectorRequirement{Key: key, Operator: operator, Values: []string{value}})
			}
		}
	}
	for term := range pod.AffinityTerms(spec) {
		merge(term.LabelSelector, metav1.LabelSelectorOpIn, term.MatchLabelKeys)
		merge(term.LabelSelector, metav1.LabelSelectorOpNotIn, term.MismatchLabelKeys)
	}
	if on.On(feature.MatchLabelKeysInPodTopologySpreadSelectorMerge) {
		for _, constraint := range spec.TopologySpreadConstraints {
			merge(constraint.LabelSelector, metav1.LabelSelectorOpIn, constraint.MatchLabelKeys)
		}
	}
}
