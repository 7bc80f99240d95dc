package prepare

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/defaults"
	"github.com/kuberules/kuberules/internal/changes"
	"github.com/kuberules/kuberules/internal/quantity"
	"github.com/kuberules/kuberules/statefulset"
)

// ImmutableChanges lists what differs in the fields that an update may not change.
// Neither spec need be defaulted.
func ImmutableChanges(old, spec *statefulset.Spec) []changes.Change {
	before, after := immutablePart(old), immutablePart(spec)
	if quantity.DeepEqual(before, after) {
		return nil
	}
	var differ changes.Differ
	changes.Compare(&differ, field.NewPath("spec"), before, after)
	return differ.Changes
}

func immutablePart(spec *statefulset.Spec) *statefulset.Spec {
	part := (&statefulset.Spec{
		Selector:             spec.Selector,
		ServiceName:          spec.ServiceName,
		PodManagementPolicy:  spec.PodManagementPolicy,
		VolumeClaimTemplates: spec.VolumeClaimTemplates,
	}).DeepCopy()
	defaults.StatefulSetSpec(part)
	return part
}
