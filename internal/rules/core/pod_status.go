package core

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
	"github.com/kuberules/kuberules/internal/rules/pod"
	"github.com/kuberules/kuberules/internal/value/lists"
)

func preparePodStatus(c *report.Collector, obj, old *corev1.Pod) {
	meta.Warn(c, &obj.ObjectMeta) // of the owners that were sent
	obj.DeletionTimestamp, obj.OwnerReferences = nil, old.OwnerReferences
	status, was := &obj.Status, &old.Status
	if c.On(feature.PodQOSClassImmutable) {
		rules.Fill(&status.QOSClass, was.QOSClass)
	}
	keepObservedGenerations(status, was)
	if c.On(feature.PodClaimStatusesKept) && status.ResourceClaimStatuses == nil {
		status.ResourceClaimStatuses = slices.Clone(was.ResourceClaimStatuses)
	}
	if roundNewerStatus(c, report.Root("status")); c.On(feature.PodStatusGated) {
		template := templateOf(obj)
		pod.Drop(c, nil, template, templateOf(old))
		obj.Spec = template.Spec
		dropPodStatus(c, report.Root("status"), status, old)
	}
}

// keepObservedGenerations restores those that a client which does not know the field has
// left out. Conditions of one type are paired in their order.
func keepObservedGenerations(status, old *corev1.PodStatus) {
	rules.Fill(&status.ObservedGeneration, old.ObservedGeneration)
	observed := map[corev1.PodConditionType][]int64{}
	for _, condition := range old.Conditions {
		observed[condition.Type] = append(observed[condition.Type], condition.ObservedGeneration)
	}
	for i := range status.Conditions {
		if condition := &status.Conditions[i]; len(observed[condition.Type]) > 0 {
			rules.Fill(&condition.ObservedGeneration, observed[condition.Type][0])
			observed[condition.Type] = observed[condition.Type][1:]
		}
	}
}

func validatePodStatus(c *report.Collector, obj, old *corev1.Pod) {
	pod.ValidateAnnotations(c, templateOf(obj), templateOf(old))
	keepsPodAnnotations(c, obj, old)

	p, status, was := report.Root("status"), &obj.Status, &old.Status
	c.NotNegative(p.Child("observedGeneration"), status.ObservedGeneration)
	for i, condition := range status.Conditions {
		holder := p
		if !c.On(feature.PodConditionsPath) {
			holder = p.ReportedAt(report.Root("metadata"))
		}
		c.QualifiedName(holder.Child("conditions").Index(i).Odd(report.PodConditionType), string(condition.Type))
		c.NotNegative(p.Child("conditions").Index(i).Child("observedGeneration"), condition.ObservedGeneration)
	}
	if c.On(feature.PodQOSClassImmutable) {
		rules.Immutable(c, p.Child("qosClass"), status.QOSClass, was.QOSClass)
	}
	if node := status.NominatedNodeName; node != "" && node != was.NominatedNodeName {
		c.DNSSubdomain(p.Child("nominatedNodeName"), node)
		if old.Spec.NodeName != "" && c.On(feature.ClearingNominatedNodeNameAfterBinding) {
			c.Forbidden(p.Child("nominatedNodeName"), "the pod is bound to %q already: leave this out", old.Spec.NodeName)
		}
	}

	podAddresses(c, p.Child("podIPs"), podIPs(status), podIPs(was))
	if len(status.PodIPs) > 0 && status.PodIP == "" && c.On(feature.EmptyPodIPRefusedTwice) {
		c.Invalid(p.Child("podIPs"), podIPs(status), "the first is empty: give an address, or remove the list")
	}
	podAddresses(c, p.Child("hostIPs"), hostIPs(status), hostIPs(was))
	if len(status.HostIPs) > 0 && status.HostIPs[0].IP != status.HostIP {
		c.Invalid(p.Child("hostIPs").Index(0).Child("ip"), status.HostIPs[0].IP, "the first must be the hostIP, %q: make the two agree", status.HostIP)
	}
	validateContainerStatuses(c, p, obj, old)
	validatePodClaims(c, p, obj)
	claimedResources(c, p.Child("nodeAllocatableResourceClaimStatuses"), obj)
	podVolumeHealth(c, p.Child("volumeHealth"), &obj.Spec)
}

func podIPs(status *corev1.PodStatus) []string {
	return lists.Map(status.PodIPs, func(ip corev1.PodIP) string { return ip.IP })
}

func hostIPs(status *corev1.PodStatus) []string {
	return lists.Map(status.HostIPs, func(ip corev1.HostIP) string { return ip.IP })
}

// podAddresses requires one address, or one of each family.
func podAddresses(c *report.Collector, p *report.Path, addresses, old []string) {
	v4, readable, kept := 0, true, lists.IndexOf(old)
	var seen lists.Seen[string]
	for i, text := range addresses {
		addr, ok := c.IP(p.Index(i).OddKey(report.NoField, "ip"), text, &kept)
		if readable = readable && ok; addr.Unmap().Is4() {
			v4++
		}
		if c.On(feature.RepeatedPodIPsRefused) && seen.Again(text) {
			c.Duplicate(p.Index(i), text, "list each address once")
		}
	}
	if len(addresses) > 1 && !readable {
		c.Error(field.ErrorTypeInternal, p, nil, "the families of these addresses cannot be told: correct them")
	}
	if len(addresses) > 2 || (len(addresses) == 2 && (v4 != 1 || !readable)) {
		c.Invalid(p, addresses, "give at most one IPv4 address and one IPv6 address")
	}
}

func warnPodStatus(c *report.Collector, obj, _ *corev1.Pod) {
	p := report.Root("status")
	for i, ip := range obj.Status.PodIPs {
		c.WarnIPSpelling(p.Child("podIPs").Index(i).Child("ip"), ip.IP)
	}
	for i, ip := range obj.Status.HostIPs {
		c.WarnIPSpelling(p.Child("hostIPs").Index(i).Child("ip"), ip.IP)
	}
}
