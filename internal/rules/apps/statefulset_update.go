package apps

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/pod"
	"github.com/kuberules/kuberules/internal/rules/setspec"
	"github.com/kuberules/kuberules/statefulset"
)

func updatedStatefulSetSpec(c *report.Collector, p *report.Path, spec, old *statefulset.Spec) {
	setSettings(c, p, spec, allowedAfter(&c.Features, old))
	if setSelector(c, p, spec) {
		setTemplate(c, p, spec, old)
	}
	pod.ValidateLongRunning(c, p.Child("template"), &spec.Template)
	setImmutable(c, p, immutablePart(&c.Features, spec), immutablePart(&c.Features, old))
}

// allowedAfter returns the gated values that a set may have: those that the cluster
// takes, and those that old has, which may be nil.
func allowedAfter(on *feature.Set, old *statefulset.Spec) setspec.Allowed {
	allowed := setspec.AllowedBy(on)
	if old != nil {
		rolling := old.UpdateStrategy.RollingUpdate
		allowed.MaxUnavailable = allowed.MaxUnavailable || (rolling != nil && rolling.MaxUnavailable != nil)
		allowed.Recreate = allowed.Recreate || (old.UpdateStrategy.Type == statefulset.Recreate && on.Knows(feature.StatefulSetRecreateStrategy))
		allowed.Retention = allowed.Retention || old.PersistentVolumeClaimRetentionPolicy != nil
	}
	return allowed
}

// invalidOutsidePodSpec reports whether a stored spec has a fault that [pod.ReviewOld] does not see.
func invalidOutsidePodSpec(c *report.Collector, old *statefulset.Spec) bool {
	faults := report.Collector{Features: c.Features}
	setSettings(&faults, nil, old, allowedAfter(&c.Features, old))
	setSelector(&faults, nil, old)
	pod.ValidateLongRunning(&faults, nil, &old.Template)
	return len(faults.Errors) > 0
}

// immutablePart returns a copy of the fields that cannot change, with their defaults.
func immutablePart(on *feature.Set, spec *statefulset.Spec) *statefulset.Spec {
	part := &statefulset.Spec{
		Selector:             spec.Selector,
		ServiceName:          spec.ServiceName,
		PodManagementPolicy:  spec.PodManagementPolicy,
		VolumeClaimTemplates: spec.VolumeClaimTemplates,
	}
	if !on.On(feature.MutableHistoryLimit) {
		part.RevisionHistoryLimit = spec.RevisionHistoryLimit
	}
	part = part.DeepCopy()
	DefaultStatefulSetSpec(on, part)
	return part
}

const recreateSet = "cannot change once the set exists: delete it with --cascade=orphan, which keeps its pods and claims, and create it again, or undo %s"

func setImmutable(c *report.Collector, p *report.Path, part, old *statefulset.Spec) {
	if c.On(feature.StatefulSetImmutableByField) {
		immutableInSet(c, p.Child("selector"), part.Selector, old.Selector)
		immutableInSet(c, p.Child("serviceName"), part.ServiceName, old.ServiceName)
		immutableInSet(c, p.Child("podManagementPolicy"), part.PodManagementPolicy, old.PodManagementPolicy)
		immutableInSet(c, p.Child("volumeClaimTemplates"), part.VolumeClaimTemplates, old.VolumeClaimTemplates)
		return
	}
	fixed := report.Collector{Features: c.Features} // without the newer fields, which are in the pod template
	if changed := rules.Frozen(&fixed, p, part, old); changed != "" {
		c.Frozen = append(c.Frozen, fixed.Frozen...)
		c.Forbidden(p, "some fields "+recreateSet, changed)
	}
}

func immutableInSet[T any](c *report.Collector, p *report.Path, value, old T) {
	if changed := rules.Frozen(c, p, value, old); changed != "" {
		c.Invalid(p, field.OmitValueType{}, recreateSet, changed)
	}
}

func validateStatefulSetStatus(c *report.Collector, set, old *statefulset.StatefulSet) {
	p, status := report.Root("status"), &set.Status
	c.NotNegative(p.Child("observedGeneration"), status.ObservedGeneration)
	readyPods(c, p, status.Replicas, status.ReadyReplicas, status.AvailableReplicas)
	podCount(c, p.Child("currentReplicas"), status.CurrentReplicas, status.Replicas)
	podCount(c, p.Child("updatedReplicas"), status.UpdatedReplicas, status.Replicas)
	collisionCount(c, p.Child("collisionCount"), status.CollisionCount, old.Status.CollisionCount)
}
