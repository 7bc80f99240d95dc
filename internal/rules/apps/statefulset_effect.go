package apps

import (
	"bytes"
	"encoding/json"
	"math"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/statefulset"
)

func statefulSetConsequences(c *report.Collector, set, live *statefulset.StatefulSet) rules.Consequences {
	return rules.Consequences{Rolls: rollsPods(c, set, live)}
}

func rollsPods(_ *report.Collector, set, live *statefulset.StatefulSet) bool {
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
