package validation

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/changes"
	"github.com/kuberules/kuberules/internal/kind"
	"github.com/kuberules/kuberules/internal/prepare"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules/pod"
	"github.com/kuberules/kuberules/statefulset"
)

// StatefulSetUpdate returns the errors for replacing old with set. A change to
// fields that cannot change is one Forbidden error at "spec", as from the server;
// its text names each of them, with the old value and the new.
func StatefulSetUpdate(set, old *statefulset.StatefulSet, opts ...Option) field.ErrorList {
	if set == nil || old == nil {
		return nilObject(nil)
	}
	r := start(opts)
	statefulSetMeta().Update(&r.Collector, &set.ObjectMeta, &old.ObjectMeta)

	p := report.Root("spec")
	r.settings(p, &set.Spec, !r.options.MaxUnavailableOff || prepare.MaxUnavailable(&old.Spec) != nil)
	if r.selector(p, &set.Spec) {
		r.template(p, &set.Spec, inheritFrom(&old.Spec))
	}
	r.templateLimits(p.Child("template").Child("spec"), &set.Spec.Template.Spec)

	if changed := prepare.ImmutableChanges(&old.Spec, &set.Spec); len(changed) > 0 {
		r.Forbidden(p, "some fields cannot change once the set exists: delete it and create it again, or undo %s", describe(changed))
	}
	return verdict(r, set, old, statefulSetBreaches)
}

func inheritFrom(old *statefulset.Spec) inheritance {
	inherited := inheritance{open: prepare.OpenGates(old)}
	check := func() (legacy pod.Legacy, broken bool) {
		var r run
		r.settings(nil, old, true)
		if r.selector(nil, old) {
			legacy = r.template(nil, old, inherited)
		}
		r.templateLimits(nil, &old.Template.Spec)
		return legacy, len(r.Errors) > 0
	}
	var broken bool
	if inherited.forgiven, broken = check(); inherited.forgiven != 0 {
		_, broken = check()
	}
	inherited.broken = broken
	return inherited
}

func describe(changed []changes.Change) string {
	return strings.Join(kind.Map(changed, changes.Change.String), "; ")
}

// StatefulSetStatusUpdate returns the errors for giving old the status and the
// metadata of set. The server ignores the spec.
func StatefulSetStatusUpdate(set, old *statefulset.StatefulSet, opts ...Option) field.ErrorList {
	if set == nil || old == nil {
		return nilObject(nil)
	}
	r := start(opts)
	statefulSetMeta().Update(&r.Collector, &set.ObjectMeta, &old.ObjectMeta)

	p, status := report.Root("status"), &set.Status
	r.NotNegative(p.Child("observedGeneration"), status.ObservedGeneration)
	r.NotNegative(p.Child("replicas"), int64(status.Replicas))
	r.podCount(p.Child("readyReplicas"), status.ReadyReplicas, status.Replicas)
	r.podCount(p.Child("currentReplicas"), status.CurrentReplicas, status.Replicas)
	r.podCount(p.Child("updatedReplicas"), status.UpdatedReplicas, status.Replicas)
	r.podCount(p.Child("availableReplicas"), status.AvailableReplicas, status.Replicas)
	if status.AvailableReplicas > status.ReadyReplicas {
		r.Invalid(p.Child("availableReplicas"), status.AvailableReplicas, "an available pod is ready too: use at most readyReplicas, %d", status.ReadyReplicas)
	}

	collisions := ptr.Deref(status.CollisionCount, 0)
	r.NotNegative(p.Child("collisionCount"), int64(collisions))
	if before := old.Status.CollisionCount; before != nil && (status.CollisionCount == nil || collisions < *before) {
		r.Invalid(p.Child("collisionCount"), collisions, "this count cannot fall or go away: use %d or more", *before)
	}
	return verdict(r, set, old, statefulSetStatusBreaches)
}

func (r *run) podCount(p *report.Path, count, all int32) {
	r.NotNegative(p, int64(count))
	if count > all {
		r.Invalid(p, count, "use at most status.replicas, %d", all)
	}
}
