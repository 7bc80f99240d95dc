package admission

import (
	"bytes"
	"encoding/json"
	"math"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/prepare"
	"github.com/kuberules/kuberules/statefulset"
)

// Effect classes a set of changes.
type Effect string

const (
	// NoChange means that there is nothing to write.
	NoChange Effect = "none"
	// InPlace means an update that replaces no pod, though a change of replicas or
	// ordinals may add and remove any number. A new template counts as this if OnDelete
	// or the partition holds it back from every pod that stays.
	InPlace Effect = "in place"
	// RollsPods means an update after which the controller replaces running pods.
	RollsPods Effect = "rolls the pods"
	// NeedsRecreation means that the server would refuse the update, because a
	// field differs that cannot change.
	NeedsRecreation Effect = "needs recreation"
)

func (r *request) needsRecreation() bool {
	set, ok := r.object.(*statefulset.StatefulSet)
	return r.object.GetName() != r.old.GetName() ||
		(ok && len(prepare.ImmutableChanges(&r.old.(*statefulset.StatefulSet).Spec, &set.Spec)) > 0)
}

func (r *request) rollsPods() bool {
	set, ok := r.object.(*statefulset.StatefulSet)
	if !ok {
		return false
	}
	live := r.old.(*statefulset.StatefulSet)
	// The pods that exist, stay and are open to updates are [from, end).
	from := max(firstUpdated(&set.Spec), firstOrdinal(&live.Spec))
	end := min(firstOrdinal(&set.Spec)+int64(*set.Spec.Replicas), firstOrdinal(&live.Spec)+int64(*live.Spec.Replicas))
	if !sameRevision(&set.Spec.Template, &live.Spec.Template) {
		return from < end
	}
	// An earlier template may be waiting for the partition to fall, or for OnDelete to go.
	status := live.Status
	waiting := status.UpdateRevision != status.CurrentRevision && status.UpdatedReplicas < status.Replicas
	return waiting && from < min(end, firstUpdated(&live.Spec))
}

// sameRevision compares as the controller does, to which 1Gi is not 1073741824.
func sameRevision(a, b *corev1.PodTemplateSpec) bool {
	aText, aErr := json.Marshal(a)
	bText, bErr := json.Marshal(b)
	return aErr == nil && bErr == nil && bytes.Equal(aText, bText)
}

func firstOrdinal(spec *statefulset.Spec) int64 {
	return int64(ptr.Deref(spec.Ordinals, statefulset.Ordinals{}).Start)
}

// firstUpdated returns the lowest ordinal that the controller would update.
func firstUpdated(spec *statefulset.Spec) int64 {
	if spec.UpdateStrategy.Type == statefulset.OnDelete {
		return math.MaxInt64
	}
	rolling := ptr.Deref(spec.UpdateStrategy.RollingUpdate, statefulset.RollingUpdateStrategy{})
	return firstOrdinal(spec) + int64(ptr.Deref(rolling.Partition, 0))
}
