// Package prepare does to a StatefulSet's spec what the server does before it
// validates or stores it.
package prepare

import (
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kuberules/kuberules/defaults"
	"github.com/kuberules/kuberules/internal/rules/pod"
	"github.com/kuberules/kuberules/statefulset"
)

// Spec defaults the spec of a request in place, and drops its fields behind disabled
// feature gates. A gate that old uses stays open; old is nil for a new set.
func Spec(spec, old *statefulset.Spec, maxUnavailableOff bool) {
	if rolling := spec.UpdateStrategy.RollingUpdate; rolling != nil && maxUnavailableOff && MaxUnavailable(old) == nil {
		rolling.MaxUnavailable = nil
	}
	Old(spec, maxUnavailableOff)
	pod.Drop(&spec.Template, OpenGates(old))
}

// Old makes spec, in place, what the server would read from its store.
func Old(spec *statefulset.Spec, maxUnavailableOff bool) {
	noDefault := maxUnavailableOff && MaxUnavailable(spec) == nil
	defaults.StatefulSetSpec(spec)
	if rolling := spec.UpdateStrategy.RollingUpdate; rolling != nil && noDefault {
		rolling.MaxUnavailable = nil
	}
	pod.DropAnnotations(&spec.Template)

	// The store does not tell an empty list from none, and this one shows in JSON.
	for i := range spec.Template.Spec.Volumes {
		if projected := spec.Template.Spec.Volumes[i].Projected; projected != nil && len(projected.Sources) == 0 {
			projected.Sources = nil
		}
	}
}

// OpenGates returns the gates whose fields an update of old keeps; none if old is nil.
func OpenGates(old *statefulset.Spec) pod.Gates {
	if old == nil {
		return pod.NoGates
	}
	return pod.Open(&old.Template)
}

// MaxUnavailable returns that field of spec, which may be nil itself.
func MaxUnavailable(spec *statefulset.Spec) *intstr.IntOrString {
	if spec == nil || spec.UpdateStrategy.RollingUpdate == nil {
		return nil
	}
	return spec.UpdateStrategy.RollingUpdate.MaxUnavailable
}
