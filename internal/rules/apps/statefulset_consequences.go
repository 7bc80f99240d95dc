package apps

import (
	"math"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/release/newer"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/revision"
	"github.com/kuberules/kuberules/internal/rules/setspec"
	"github.com/kuberules/kuberules/statefulset"
)

func statefulSetConsequences(c *report.Collector, set, live *statefulset.StatefulSet) (result rules.Consequences) {
	wanted, running := ordinalsOf(set), ordinalsOf(live)
	if set == nil || live == nil || set.Name != live.Name {
		result.Created, result.Deleted = podsAt(set, wanted), podsAt(live, running)
		if live != nil {
			result.DestroyedClaims, result.HeldClaims = claimsGoingWith(live), claimsAt(live, setspec.UsedTemplates(live.Spec.VolumeClaimTemplates), running)
		}
		return result
	}

	staying, surplus := wanted.within(running), running.without(wanted)
	result.Created, result.Deleted = podsAt(set, wanted.without(running)...), podsAt(live, surplus...)
	if len(c.Frozen) > 0 {
		result.Replaced, result.DestroyedClaims = podsAt(live, staying), claimsGoingWith(live)
		result.GrownClaims = claimsAt(live, grownTemplates(c.Frozen, set, live), running)
		return result
	}
	if retention(set).WhenScaled == statefulset.Delete {
		result.DestroyedClaims = claimsAt(live, ownedTemplates(live), surplus...)
	}
	cause, outdated := outdatedPods(c, set, live, staying.within(openToUpdates(set)))
	if result.Replaced = podsAt(live, outdated...); result.Replaced.Count > 0 {
		result.RolledBy = cause
	}
	return result
}

// outdatedPods returns those of the open pods that this write makes the controller replace, and why.
func outdatedPods(c *report.Collector, set, live *statefulset.StatefulSet, open span) (cause string, outdated []span) {
	current, updated := podsByRevision(live)
	status, name := &live.Status, revisionName(c.Features, set, c.Newer)
	same := name == revisionName(c.Features, live, c.OldNewer)
	// A revision keeps the name that an earlier release gave it.
	names := []string{name, revisionName(feature.Of(feature.NullCreationTimestamp.Last()), set, c.Newer)}
	unobserved := 0 < status.ObservedGeneration && status.ObservedGeneration < live.Generation

	var upToDate []span
	if (same && !unobserved) || slices.Contains(names, status.UpdateRevision) {
		upToDate = updated
	} else if slices.Contains(names, status.CurrentRevision) {
		upToDate = []span{current}
	}
	if same {
		// Pods that were open already are being replaced whether or not this is written.
		return "spec.updateStrategy", open.without(append(upToDate, openToUpdates(live))...)
	}
	return "spec.template", open.without(upToDate...)
}

// podsByRevision says which pods have the current revision, if that is not the update
// revision, and which have the latter. The status only counts them, but a rollout
// goes from the highest ordinal down.
func podsByRevision(live *statefulset.StatefulSet) (current span, updated []span) {
	all, status := ordinalsOf(live), &live.Status
	if status.CurrentRevision != status.UpdateRevision {
		return span{all.first, all.first + int64(status.CurrentReplicas)},
			[]span{{all.first + int64(status.Replicas-status.UpdatedReplicas), all.end}}
	}
	if status.UpdateRevision == "" {
		return span{}, []span{all}
	}
	// Any others took a template that was given up, so they are the highest that are held back.
	heldBack := min(all.end, openToUpdates(live).first)
	return span{}, all.without(span{heldBack - int64(status.Replicas-status.UpdatedReplicas), heldBack})
}

// statefulSetRollsOnUpgrade is true if the controller goes by a revision's bytes, and the new release changes them.
func statefulSetRollsOnUpgrade(from, to *report.Collector, stored, read *statefulset.StatefulSet) bool {
	return !to.On(feature.StatefulSetSemanticRevisionComparison) && ordinalsOf(read).within(openToUpdates(read)).size() > 0 &&
		revisionName(from.Features, stored, from.Newer) != revisionName(to.Features, read, to.OldNewer)
}

// revisionName goes by a template's bytes, as the controller does: 1Gi is not 1073741824.
func revisionName(on feature.Set, set *statefulset.StatefulSet, above newer.Fields) string {
	data, _ := revision.Data(&on, &set.Spec.Template, above) // a valid template is JSON
	return set.Name + "-" + revision.Hash(data, ptr.Deref(set.Status.CollisionCount, 0))
}

func retention(set *statefulset.StatefulSet) statefulset.RetentionPolicy {
	return ptr.Deref(set.Spec.PersistentVolumeClaimRetentionPolicy, statefulset.RetentionPolicy{})
}

// claimsGoingWith returns the claims that the deletion of a set destroys.
func claimsGoingWith(set *statefulset.StatefulSet) rules.Group {
	if retention(set).WhenDeleted != statefulset.Delete {
		return rules.Group{}
	}
	return claimsAt(set, ownedTemplates(set), ordinalsOf(set))
}

// ownedTemplates returns the claim templates whose claims follow the retention policy.
func ownedTemplates(set *statefulset.StatefulSet) []*corev1.PersistentVolumeClaim {
	return slices.DeleteFunc(setspec.UsedTemplates(set.Spec.VolumeClaimTemplates), setspec.OutlivesSet)
}

// grownTemplates returns the claim templates that ask for more, if nothing else is frozen.
func grownTemplates(frozen []string, set, live *statefulset.StatefulSet) (grown []*corev1.PersistentVolumeClaim) {
	for i, template := range set.Spec.VolumeClaimTemplates[:min(len(set.Spec.VolumeClaimTemplates), len(live.Spec.VolumeClaimTemplates))] {
		size, old := template.Spec.Resources.Requests.Storage(), live.Spec.VolumeClaimTemplates[i].Spec.Resources.Requests.Storage()
		if size.AsApproximateFloat64() > old.AsApproximateFloat64() {
			grown = append(grown, &template)
		}
	}
	if len(grown) != len(frozen) {
		return nil
	}
	return grown
}

func podsAt(set *statefulset.StatefulSet, ordinals ...span) (pods rules.Group) {
	for _, s := range ordinals {
		pods.Add(s.size(), func(i int64) string { return set.Name + "-" + strconv.FormatInt(s.first+i, 10) })
	}
	return pods
}

func claimsAt(set *statefulset.StatefulSet, templates []*corev1.PersistentVolumeClaim, ordinals ...span) (claims rules.Group) {
	pods := podsAt(set, ordinals...)
	for i := range templates {
		claims.Add(pods.Count, func(pod int64) string { return templates[i].Name + "-" + pods.Names[pod] })
	}
	return claims
}

// ordinalsOf returns none for nil.
func ordinalsOf(set *statefulset.StatefulSet) span {
	if set == nil {
		return span{}
	}
	first := int64(ptr.Deref(set.Spec.Ordinals, statefulset.Ordinals{}).Start)
	return span{first, first + int64(*set.Spec.Replicas)}
}

// openToUpdates returns the ordinals that neither OnDelete nor the partition holds back.
func openToUpdates(set *statefulset.StatefulSet) span {
	if set.Spec.UpdateStrategy.Type == statefulset.OnDelete {
		return span{math.MaxInt64, math.MaxInt64}
	}
	rolling := ptr.Deref(set.Spec.UpdateStrategy.RollingUpdate, statefulset.RollingUpdateStrategy{})
	return span{ordinalsOf(set).first + int64(ptr.Deref(rolling.Partition, 0)), math.MaxInt64}
}
