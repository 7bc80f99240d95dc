package apps

import (
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kuberules/kuberules/internal/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/claim"
	"github.com/kuberules/kuberules/internal/rules/pod"
	"github.com/kuberules/kuberules/statefulset"
)

// DefaultStatefulSetSpec fills in a set's spec, its pod template and its claim templates.
func DefaultStatefulSetSpec(on *feature.Set, spec *statefulset.Spec) {
	rules.FillPointer(&spec.Replicas, statefulset.DefaultReplicas)
	rules.FillPointer(&spec.RevisionHistoryLimit, statefulset.DefaultRevisionHistoryLimit)
	rules.Fill(&spec.PodManagementPolicy, statefulset.OrderedReady)
	defaultSetStrategy(on, &spec.UpdateStrategy)

	rules.FillPointer(&spec.PersistentVolumeClaimRetentionPolicy, statefulset.RetentionPolicy{})
	rules.Fill(&spec.PersistentVolumeClaimRetentionPolicy.WhenDeleted, statefulset.Retain)
	rules.Fill(&spec.PersistentVolumeClaimRetentionPolicy.WhenScaled, statefulset.Retain)

	pod.Default(on, &spec.Template)
	for i := range spec.VolumeClaimTemplates {
		template := &spec.VolumeClaimTemplates[i]
		template.APIVersion, template.Kind = "v1", "PersistentVolumeClaim"
		claim.Default(on, template)
	}
}

func defaultSetStrategy(on *feature.Set, strategy *statefulset.UpdateStrategy) {
	// A type that the user spelt out does not bring rollingUpdate with it.
	if strategy.Type == "" {
		strategy.Type = statefulset.RollingUpdate
		rules.FillPointer(&strategy.RollingUpdate, statefulset.RollingUpdateStrategy{})
	}
	if rolling := strategy.RollingUpdate; rolling != nil {
		rules.FillPointer(&rolling.Partition, 0)
		if strategy.Type == statefulset.RollingUpdate && on.On(feature.MaxUnavailableStatefulSet) {
			rules.FillPointer(&rolling.MaxUnavailable, intstr.FromInt32(statefulset.DefaultMaxUnavailable))
		}
	}
}

func readStatefulSet(on *feature.Set, set *statefulset.StatefulSet) {
	DefaultStatefulSetSpec(on, &set.Spec)
	pod.Normalize(&set.Spec.Template)
}

func prepareStatefulSet(c *report.Collector, set, old *statefulset.StatefulSet) {
	var oldSpec *statefulset.Spec
	if old != nil {
		oldSpec = &old.Spec
	}
	if rolling := set.Spec.UpdateStrategy.RollingUpdate; rolling != nil && !c.On(feature.MaxUnavailableStatefulSet) && maxUnavailableOf(oldSpec) == nil {
		rolling.MaxUnavailable = nil
	}
	pod.Drop(&set.Spec.Template, openGates(oldSpec))
}

// openGates returns the gates whose fields an update of old keeps; none if old is nil.
func openGates(old *statefulset.Spec) pod.Gates {
	if old == nil {
		return pod.NoGates
	}
	return pod.Open(&old.Template)
}

// maxUnavailableOf returns that field of spec, which may be nil itself.
func maxUnavailableOf(spec *statefulset.Spec) *intstr.IntOrString {
	if spec == nil || spec.UpdateStrategy.RollingUpdate == nil {
		return nil
	}
	return spec.UpdateStrategy.RollingUpdate.MaxUnavailable
}
