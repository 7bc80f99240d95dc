package apps

import (
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/pod"
	"github.com/kuberules/kuberules/internal/rules/steering"
	"github.com/kuberules/kuberules/statefulset"
)

func updatedStatefulSetSpec(c *report.Collector, p *report.Path, spec, old *statefulset.Spec) {
	allowed := steering.AllowedBy(&c.Features)
	allowed.MaxUnavailable = allowed.MaxUnavailable || maxUnavailableOf(old) != nil
	allowed.Recreate = allowed.Recreate || old.UpdateStrategy.Type == statefulset.Recreate
	setSettings(c, p, spec, allowed)
	if setSelector(c, p, spec) {
		setTemplate(c, p, spec, inheritFrom(c, old))
	}
	setTemplateLimits(c, p.Child("template").Child("spec"), &spec.Template.Spec)

	fixed := c.Scratch()
	fixed.Newer, fixed.OldNewer = nil, nil // they are in the template, which may change
	if changed := rules.Frozen(&fixed, p, immutablePart(&c.Features, spec), immutablePart(&c.Features, old)); changed != "" {
		c.Frozen = append(c.Frozen, fixed.Frozen...)
		c.Forbidden(p, "some fields cannot change once the set exists: delete it and create it again, or undo %s", changed)
	}
}

func immutablePart(on *feature.Set, spec *statefulset.Spec) *statefulset.Spec {
	part := (&statefulset.Spec{
		Selector:             spec.Selector,
		ServiceName:          spec.ServiceName,
		PodManagementPolicy:  spec.PodManagementPolicy,
		VolumeClaimTemplates: spec.VolumeClaimTemplates,
	}).DeepCopy()
	DefaultStatefulSetSpec(on, part)
	return part
}

func inheritFrom(c *report.Collector, old *statefulset.Spec) inheritance {
	inherited := inheritance{open: openGates(old)}
	check := func() (legacy pod.Legacy, broken bool) {
		scratch := report.Collector{Features: c.Features}
		setSettings(&scratch, nil, old, steering.Allowed{MaxUnavailable: true, Recreate: c.On(feature.StatefulSetRecreateStrategy)})
		if setSelector(&scratch, nil, old) {
			legacy = setTemplate(&scratch, nil, old, inherited)
		}
		setTemplateLimits(&scratch, nil, &old.Template.Spec)
		return legacy, len(scratch.Errors) > 0
	}
	var broken bool
	if inherited.forgiven, broken = check(); inherited.forgiven != 0 {
		_, broken = check()
	}
	inherited.broken = broken
	return inherited
}

func validateStatefulSetStatus(c *report.Collector, set, old *statefulset.StatefulSet) {
	p, status := report.Root("status"), &set.Status
	c.NotNegative(p.Child("observedGeneration"), status.ObservedGeneration)
	c.NotNegative(p.Child("replicas"), int64(status.Replicas))
	setPodCount(c, p.Child("readyReplicas"), status.ReadyReplicas, status.Replicas)
	setPodCount(c, p.Child("currentReplicas"), status.CurrentReplicas, status.Replicas)
	setPodCount(c, p.Child("updatedReplicas"), status.UpdatedReplicas, status.Replicas)
	setPodCount(c, p.Child("availableReplicas"), status.AvailableReplicas, status.Replicas)
	if status.AvailableReplicas > status.ReadyReplicas {
		c.Invalid(p.Child("availableReplicas"), status.AvailableReplicas, "an available pod is ready too: use at most readyReplicas, %d", status.ReadyReplicas)
	}

	collisions := ptr.Deref(status.CollisionCount, 0)
	c.NotNegative(p.Child("collisionCount"), int64(collisions))
	if before := old.Status.CollisionCount; before != nil && (status.CollisionCount == nil || collisions < *before) {
		c.Invalid(p.Child("collisionCount"), collisions, "this count cannot fall or go away: use %d or more", *before)
	}
}

func setPodCount(c *report.Collector, p *report.Path, count, all int32) {
	c.NotNegative(p, int64(count))
	if count > all {
		c.Invalid(p, count, "use at most status.replicas, %d", all)
	}
}
