// Package prepare does to a StatefulSet's spec what the server does before it
// validates or stores it.
package prepare

import (
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kuberules/kuberules/defaults"
	"github.com/kuberules/kuberules/internal/pod"
	"github.com/kuberules/kuberules/statefulset"
)

// Spec defaults spec in place, and drops its fields behind disabled feature
// gates. A gate that old uses stays open; old is nil for a new set.
func Spec(spec, old *statefulset.Spec, maxUnavailableOff bool) {
	keep := !maxUnavailableOff || (MaxUnavailable(spec) != nil && MaxUnavailable(old) != nil)
	defaults.StatefulSetSpec(spec)
	if rolling := spec.UpdateStrategy.RollingUpdate; rolling != nil && !keep {
		rolling.MaxUnavailable = nil
	}
	pod.Drop(&spec.Template, ClosedGates(old))

	// The store does not tell an empty list from none, and this one shows in JSON.
	for i := range spec.Template.Spec.Volumes {
		if projected := spec.Template.Spec.Volumes[i].Projected; projected != nil && len(projected.Sources) == 0 {
			projected.Sources = nil
		}
	}
}

// Stored returns a copy of the spec of an existing set, as the server reads it.
func Stored(old *statefulset.Spec, maxUnavailableOff bool) *statefulset.Spec {
	stored := old.DeepCopy()
	Spec(stored, old, maxUnavailableOff)
	return stored
}

// ClosedGates returns the gates whose fields are dropped from an update of old,
// or from a new set if old is nil.
func ClosedGates(old *statefulset.Spec) pod.Gates {
	if old == nil {
		return pod.AllGates
	}
	return pod.Closed(&old.Template)
}

// MaxUnavailable returns that field of spec, which may be nil itself.
func MaxUnavailable(spec *statefulset.Spec) *intstr.IntOrString {
	if spec == nil || spec.UpdateStrategy.RollingUpdate == nil {
		return nil
	}
	return spec.UpdateStrategy.RollingUpdate.MaxUnavailable
}
