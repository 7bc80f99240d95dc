// Package history makes the decisions of the StatefulSet controller about ControllerRevisions.
package history

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/rules/pod"
	"github.com/kuberules/kuberules/internal/rules/revision"
	"github.com/kuberules/kuberules/internal/server/controllers/internal/plan"
	"github.com/kuberules/kuberules/statefulset"
)

const hashLabel = "controller.kubernetes.io/hash"

// History is a set with its revisions.
type History struct {
	Set *statefulset.StatefulSet
	// Template is that of the set, as the data of a revision.
	Template  []byte
	Revisions []*appsv1.ControllerRevision
	// Named returns any revision of the namespace, or nil.
	Named func(name string) *appsv1.ControllerRevision
}

func (h History) oldestFirst() []*appsv1.ControllerRevision {
	return slices.SortedStableFunc(slices.Values(h.Revisions), func(a, b *appsv1.ControllerRevision) int { return cmp.Compare(a.Revision, b.Revision) })
}

// Plan makes the template the newest revision. It returns the set's status with the current and
// the update revision, and the count of collisions.
func (h History) Plan(on *feature.Set) (step plan.Step, status statefulset.Status) {
	status = h.Set.Status
	status.CollisionCount = ptr.To(ptr.Deref(status.CollisionCount, 0))
	status.UpdateRevision = h.promote(on, &step, status.CollisionCount)
	if !slices.ContainsFunc(h.Revisions, func(r *appsv1.ControllerRevision) bool { return r.Name == status.CurrentRevision }) {
		status.CurrentRevision = status.UpdateRevision
	}
	return step, status
}

// promote returns the name of the newest revision, once that holds the template.
func (h History) promote(on *feature.Set, step *plan.Step, collisions *int32) string {
	history := h.oldestFirst()
	if len(history) == 0 {
		return h.create(step, 1, collisions)
	}
	newest := history[len(history)-1]
	for _, old := range slices.Backward(history) {
		if bytes.Equal(old.Data.Raw, h.Template) {
			if old != newest {
				old = old.DeepCopy()
				old.Revision = newest.Revision + 1
				step.Write(plan.Update, old, "the template is back, as revision %d", old.Revision)
			}
			return old.Name
		}
	}
	if h.equivalent(on, newest) {
		return newest.Name
	}
	return h.create(step, newest.Revision+1, collisions)
}

// equivalent reports whether the controller takes a revision that an earlier release
// wrote for the one that it would write.
func (h History) equivalent(on *feature.Set, old *appsv1.ControllerRevision) bool {
	template, err := revision.Template(old.Data.Raw)
	if err != nil || !on.On(feature.StatefulSetSemanticRevisionComparison) {
		return false
	}
	pod.Default(on, template)
	again, err := revision.Data(on, template, nil)
	return err == nil && bytes.Equal(again, h.Template)
}

// create counts collisions until the name is free, or holds the same data.
func (h History) create(step *plan.Step, number int64, collisions *int32) string {
	for ; ; *collisions++ {
		hash := revision.Hash(h.Template, *collisions)
		name := h.Set.Name + "-" + hash
		switch taken := h.Named(name); {
		case taken == nil && plan.Finalizing(h.Set, metav1.FinalizerDeleteDependents):
			// The real controller creates it until the garbage collector wins the race. Here they take turns, so that would never end.
			return name
		case taken == nil:
			step.Write(plan.Create, &appsv1.ControllerRevision{
				ObjectMeta: metav1.ObjectMeta{
					Name: name, Namespace: h.Set.Namespace, Annotations: maps.Clone(h.Set.Annotations),
					Labels:          labels.Merge(h.Set.Spec.Template.Labels, labels.Set{hashLabel: hash}),
					OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(h.Set, appsv1.SchemeGroupVersion.WithKind("StatefulSet"))},
				},
				Data: runtime.RawExtension{Raw: h.Template}, Revision: number,
			}, "the template is new, as revision %d", number)
			return name
		case bytes.Equal(taken.Data.Raw, h.Template):
			return name
		}
	}
}

// Trim deletes the oldest revisions beyond the limit, of those that neither the status nor a pod uses.
func (h History) Trim(pods []*corev1.Pod) (step plan.Step) {
	limit := int(ptr.Deref(h.Set.Spec.RevisionHistoryLimit, statefulset.DefaultRevisionHistoryLimit))
	if limit < 0 || len(h.Revisions) <= limit {
		return step
	}
	used := map[string]bool{h.Set.Status.CurrentRevision: true, h.Set.Status.UpdateRevision: true}
	for _, pod := range pods {
		used[pod.Labels[appsv1.StatefulSetRevisionLabel]] = true
	}
	unused := slices.DeleteFunc(h.oldestFirst(), func(r *appsv1.ControllerRevision) bool { return used[r.Name] || r.DeletionTimestamp != nil })
	for _, old := range plan.AllButLast(unused, limit) {
		step.Write(plan.Delete, old, "it is beyond revisionHistoryLimit")
	}
	return step
}
