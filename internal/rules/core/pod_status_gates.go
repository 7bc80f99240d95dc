package core

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
)

// dropPodStatus removes the fields of disabled gates, unless the old pod uses them. For
// most, it is the spec that counts.
func dropPodStatus(c *report.Collector, p *report.Path, status *corev1.PodStatus, old *corev1.Pod) {
	inUse := podStatusGates(old)
	drops := func(gate feature.Feature, at *report.Path, set bool) bool {
		if !set || c.On(gate) || inUse[gate] {
			return false
		}
		c.WarnDropped(at, gate)
		c.Newer.Replace(at.String(), nil)
		return true
	}

	if drops(feature.InPlacePodVerticalScaling, p.Child("resize"), status.Resize != "") {
		status.Resize = ""
	}
	if drops(feature.DynamicResourceAllocation, p.Child("resourceClaimStatuses"), status.ResourceClaimStatuses != nil) {
		status.ResourceClaimStatuses = nil
	}
	if drops(feature.DRAExtendedResource, p.Child("extendedResourceClaimStatus"), status.ExtendedResourceClaimStatus != nil) {
		status.ExtendedResourceClaimStatus = nil
	}
	if drops(feature.PodObservedGenerationTracking, p.Child("observedGeneration"), status.ObservedGeneration != 0) {
		status.ObservedGeneration = 0
	}
	for i := range status.Conditions {
		if drops(feature.PodObservedGenerationTracking, p.Child("conditions").Index(i).Child("observedGeneration"), status.Conditions[i].ObservedGeneration != 0) {
			status.Conditions[i].ObservedGeneration = 0
		}
	}
	for _, list := range statusLists(status) {
		for i := range list.statuses {
			s, at := &list.statuses[i], p.Child(list.field).Index(i)
			if drops(feature.InPlacePodVerticalScaling, at.Child("resources"), s.Resources != nil) {
				s.Resources = nil
			}
			if drops(feature.InPlacePodVerticalScaling, at.Child("allocatedResources"), s.AllocatedResources != nil) {
				s.AllocatedResources = nil
			}
			if drops(feature.RecursiveReadOnlyMounts, at.Child("volumeMounts"), s.VolumeMounts != nil) {
				s.VolumeMounts = nil
			}
			if drops(feature.ResourceHealthStatus, at.Child("allocatedResourcesStatus"), s.AllocatedResourcesStatus != nil) {
				s.AllocatedResourcesStatus = nil
			}
			if drops(feature.SupplementalGroupsPolicy, at.Child("user"), s.User != nil) {
				s.User = nil
			}
		}
	}
}

// podStatusGates returns the gates that a stored pod holds open for its status.
func podStatusGates(old *corev1.Pod) map[feature.Feature]bool {
	spec, status := &old.Spec, &old.Status
	inUse := map[feature.Feature]bool{
		feature.DynamicResourceAllocation: len(spec.ResourceClaims) > 0,
		feature.DRAExtendedResource:       status.ExtendedResourceClaimStatus != nil,
		feature.SupplementalGroupsPolicy:  spec.SecurityContext.SupplementalGroupsPolicy != nil,
		feature.PodObservedGenerationTracking: status.ObservedGeneration != 0 ||
			slices.ContainsFunc(status.Conditions, func(c corev1.PodCondition) bool { return c.ObservedGeneration != 0 }),
	}
	for container := range initAndRegularContainers(spec) {
		if len(container.ResizePolicy) > 0 {
			inUse[feature.InPlacePodVerticalScaling] = true
		}
		if slices.ContainsFunc(container.VolumeMounts, func(m corev1.VolumeMount) bool { return m.RecursiveReadOnly != nil }) {
			inUse[feature.RecursiveReadOnlyMounts] = true
		}
	}
	return inUse
}
