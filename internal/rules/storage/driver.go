package storage

import (
	"cmp"

	storagev1 "k8s.io/api/storage/v1"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
	"github.com/kuberules/kuberules/internal/value/lists"
	"github.com/kuberules/kuberules/internal/value/quantity"
)

// Driver returns the rules of the kind CSIDriver.
func Driver() rules.Kind[*storagev1.CSIDriver] {
	return rules.Kind[*storagev1.CSIDriver]{
		Meta: meta.Kind{FixedName: true}.Always,
		Write: rules.Write[*storagev1.CSIDriver]{
			Default:  defaultDriver,
			Prepare:  prepareDriver,
			Validate: validateDriver,
			Warn:     warnDriver,
			Store:    countDriverGeneration,
		},
	}
}

func defaultDriver(on *feature.Set, driver *storagev1.CSIDriver) {
	spec := &driver.Spec
	rules.FillPointer(&spec.AttachRequired, true)
	rules.FillPointer(&spec.PodInfoOnMount, false)
	rules.FillPointer(&spec.StorageCapacity, false)
	rules.FillPointer(&spec.RequiresRepublish, false)
	rules.FillPointer(&spec.FSGroupPolicy, storagev1.ReadWriteOnceWithFSTypeFSGroupPolicy)
	if len(spec.VolumeLifecycleModes) == 0 {
		spec.VolumeLifecycleModes = []storagev1.VolumeLifecycleMode{storagev1.VolumeLifecyclePersistent}
	}
	if on.On(feature.SELinuxMountReadWriteOncePod) {
		rules.FillPointer(&spec.SELinuxMount, false)
	}
}

func prepareDriver(c *report.Collector, driver, old *storagev1.CSIDriver) {
	p, spec, was := report.Root("spec"), &driver.Spec, &cmp.Or(old, &storagev1.CSIDriver{}).Spec
	if at, gate := p.Child("preventPodSchedulingIfMissing"), feature.VolumeLimitScaling; c.On(gate) {
		rules.DefaultNewer(&c.Newer, at, gate, false)
		if old != nil {
			rules.DefaultNewer(&c.OldNewer, at, gate, false)
		}
	}
	rules.DropDisabled(c, p.Child("seLinuxMount"), feature.SELinuxMountReadWriteOncePod, &spec.SELinuxMount, was.SELinuxMount)
	rules.DropDisabled(c, p.Child("nodeAllocatableUpdatePeriodSeconds"), feature.MutableCSINodeAllocatableCount,
		&spec.NodeAllocatableUpdatePeriodSeconds, was.NodeAllocatableUpdatePeriodSeconds)
}

// countDriverGeneration counts updates only: a new driver keeps the generation that it brings.
func countDriverGeneration(c *report.Collector, driver, old *storagev1.CSIDriver) {
	if old != nil && rules.SpecChanged(c, &driver.Spec, &old.Spec) {
		driver.Generation++
	}
}

func validateDriver(c *report.Collector, driver, old *storagev1.CSIDriver) {
	const minUpdateSeconds = 10
	p, spec := report.Root("spec"), &driver.Spec
	report.OneOf(c, p.Child("fsGroupPolicy"), *spec.FSGroupPolicy, storagev1.ReadWriteOnceWithFSTypeFSGroupPolicy, storagev1.FileFSGroupPolicy, storagev1.NoneFSGroupPolicy)
	for i, mode := range spec.VolumeLifecycleModes {
		report.OneOf(c, p.Child("volumeLifecycleModes").OddIndex(report.NoIndex, i), mode, storagev1.VolumeLifecyclePersistent, storagev1.VolumeLifecycleEphemeral)
	}
	if seconds := spec.NodeAllocatableUpdatePeriodSeconds; seconds != nil && *seconds < minUpdateSeconds {
		c.Invalid(p.Child("nodeAllocatableUpdatePeriodSeconds"), *seconds, "use %d or more", minUpdateSeconds)
	}
	tokenRequests(c, p.Child("tokenRequests"), spec.TokenRequests)
	if inSecrets := report.Newer[bool](c, p.Child(tokenInSecrets)); inSecrets != nil && len(spec.TokenRequests) == 0 {
		c.Invalid(p.Child(tokenInSecrets), *inSecrets, "the driver gets no token: add tokenRequests, or remove this")
	}
	if old != nil {
		rules.Immutable(c, p.Odd(report.AttachRequired), spec.AttachRequired, old.Spec.AttachRequired)
		rules.Immutable(c, p.Child("volumeLifecycleModes"), spec.VolumeLifecycleModes, old.Spec.VolumeLifecycleModes)
	}
}

const tokenInSecrets = "serviceAccountTokenInSecrets"

func tokenRequests(c *report.Collector, p *report.Path, requests []storagev1.TokenRequest) {
	const minSeconds, maxSeconds = 600, 1 << 32
	var seen lists.Seen[string]
	for i, token := range requests {
		if seen.Again(token.Audience) {
			c.Duplicate(p.Index(i).Child("audience"), token.Audience, "another request has this audience: remove one")
		} else if token.ExpirationSeconds != nil {
			c.InRange(p.Index(i).Child("expirationSeconds"), *token.ExpirationSeconds, minSeconds, maxSeconds)
		}
	}
}

func warnDriver(c *report.Collector, driver, old *storagev1.CSIDriver) {
	p := report.Root("spec").Child(tokenInSecrets)
	if old != nil && quantity.DeepEqual(driver.Spec.TokenRequests, old.Spec.TokenRequests) {
		return
	}
	if c.On(feature.CSIServiceAccountTokenSecrets) && len(driver.Spec.TokenRequests) > 0 && report.Newer[bool](c, p) == nil {
		c.Warn(report.TokenInContext, p.ReportedAt(nil), "the driver gets its tokens in the volume context, which may be logged: set %s to true if it can read them from the secrets", tokenInSecrets)
	}
}
