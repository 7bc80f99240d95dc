package core

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/release/newer"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/claim"
	"github.com/kuberules/kuberules/internal/rules/pod"
)

func prepareClaimStatus(c *report.Collector, pvc, old *corev1.PersistentVolumeClaim) {
	status, was := &pvc.Status, &old.Status
	if !c.On(feature.VolumeAttributesClass) {
		if was.CurrentVolumeAttributesClassName == nil {
			status.CurrentVolumeAttributesClassName = nil
		}
		if was.ModifyVolumeStatus == nil {
			status.ModifyVolumeStatus = nil
		}
	}
	if !c.On(feature.RecoverVolumeExpansionFailure) {
		if len(was.AllocatedResources) == 0 {
			status.AllocatedResources = nil
		}
		if len(was.AllocatedResourceStatuses) == 0 {
			status.AllocatedResourceStatuses = nil
		}
	}
}

func validateClaimStatus(c *report.Collector, pvc, _ *corev1.PersistentVolumeClaim) {
	p, status := report.Root("status"), &pvc.Status
	if len(pvc.Spec.AccessModes) == 0 {
		c.Required(report.Root("spec").ReportedAt(report.Root("Spec")).Child("accessModes"), "the stored claim has no access mode, so its status cannot change: create it again")
	}
	for _, name := range slices.Sorted(maps.Keys(status.Capacity)) {
		rules.NotNegativeAmount(c, p.Child("capacity").Key(string(name)), ptr.To(status.Capacity[name]))
	}
	for _, name := range slices.Sorted(maps.Keys(status.AllocatedResources)) {
		if at := p.Child("allocatedResources"); claimResourceName(c, at, name) {
			rules.NotNegativeAmount(c, at.Key(string(name)), ptr.To(status.AllocatedResources[name]))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(status.AllocatedResourceStatuses)) {
		at := p.Odd(".allocatedResourceStatuses|.allocatedResourceStatus")
		if c.On(feature.ResizeStatusesPath) {
			at = p.Child("allocatedResourceStatuses")
		}
		claimResourceName(c, at, name)
		report.OneOf(c, at.OddKey(report.NoKey, string(name)), status.AllocatedResourceStatuses[name],
			corev1.PersistentVolumeClaimControllerResizeInProgress, corev1.PersistentVolumeClaimControllerResizeInfeasible,
			corev1.PersistentVolumeClaimNodeResizePending, corev1.PersistentVolumeClaimNodeResizeInProgress, corev1.PersistentVolumeClaimNodeResizeInfeasible)
	}
	claim.Health(c, p.Child("healthStatus"), report.Newer[newer.VolumeHealth](c, p.Child("healthStatus")))
}

// claimResourceName checks a key of the map at p, and reports whether it is good.
func claimResourceName(c *report.Collector, p *report.Path, name corev1.ResourceName) bool {
	before, key := len(c.Errors), string(name)
	c.QualifiedName(p.OddKey(report.NoKey, key), key)
	if len(c.Errors) == before && pod.IsNative(name) && name != corev1.ResourceStorage {
		c.Unsupported(p.OddKey(report.NoKey, key), key, `use "storage", or a name under a domain of your own`)
	}
	return len(c.Errors) == before
}
