package controllers

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/rules"
)

// Stuck is an object that is not as its spec asks. Pod is one that it waits for, or "".
type Stuck struct{ Kind, Namespace, Name, Pod, Reason string }

// Stuck returns the objects that waited when the controllers last looked at them, those that
// lack their controller, and those whose deletion is held up: by namespace, kind and name.
func (m *Manager) Stuck() []Stuck {
	m.catchUp()
	waits := map[ref]wait{}
	for at, e := range m.cache.entries {
		if reason := deletionWait(e.Typed); reason != "" {
			waits[at] = wait{reason: reason}
		}
	}
	for _, r := range table() {
		if !r.essential || m.runs(r.name) {
			continue
		}
		for _, e := range m.cache.index[ofKind(r.kind)] {
			if pod, isPod := e.Typed.(*corev1.Pod); e.Typed.GetDeletionTimestamp() == nil && (!isPod || pod.Status.Phase == corev1.PodPending) {
				waits[refOf(e.Object)] = wait{reason: "the controller " + r.name + " is not switched on"}
			}
		}
	}
	for _, c := range m.rows {
		maps.Copy(waits, c.waits)
	}

	var all []Stuck
	for _, at := range slices.SortedFunc(maps.Keys(waits), ref.compare) {
		if obj := m.cache.find(at).Typed; obj != nil {
			w := m.withCause(obj, waits[at], waits)
			all = append(all, Stuck{at.kind.Kind, at.namespace, at.name, w.pod, w.reason})
		}
	}
	return all
}

func deletionWait(obj rules.Object) string {
	switch {
	case obj.GetDeletionTimestamp() == nil:
		return ""
	case len(obj.GetFinalizers()) > 0:
		return "it is being deleted, and is held by the finalizer " + strings.Join(obj.GetFinalizers(), ", ")
	}
	return "it is being deleted, and no controller completes that"
}

// withCause adds why the first waiting pod of a workload waits, or why its ReplicaSet makes none.
func (m *Manager) withCause(workload rules.Object, w wait, waits map[ref]wait) wait {
	if w.pod != "" && m.opts.Bare {
		return w // a fake's pods wait only for what the workload has said already
	}
	dependents := m.cache.index[ownedBy(workload.GetUID())]
	for _, set := range replicaSets.list(dependents) {
		at := ref{replicaSets.GroupKind(), set.Namespace, set.Name}
		if len(set.Status.Conditions) > 0 && waits[at].reason != "" {
			return wait{reason: w.reason + "; " + at.String() + ": " + waits[at].reason}
		}
		dependents = slices.Concat(dependents, m.cache.index[ownedBy(set.UID)])
	}
	for _, pod := range pods.list(dependents) {
		if cause := waits[ref{pods.GroupKind(), pod.Namespace, pod.Name}].reason; cause != "" && (w.pod == "" || w.pod == pod.Name) {
			return wait{pod.Name, w.reason + "; " + cause}
		}
	}
	return w
}
