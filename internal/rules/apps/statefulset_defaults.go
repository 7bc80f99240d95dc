package apps

import (
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kuberules/kuberules/internal/release/feature"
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

	if on.On(feature.StatefulSetAutoDeletePVC) {
		rules.FillPointer(&spec.PersistentVolumeClaimRetentionPolicy, statefulset.RetentionPolicy{})
		rules.Fill(&spec.PersistentVolumeClaimRetentionPolicy.WhenDeleted, statefulset.Retain)
		rules.Fill(&spec.PersistentVolumeClaimRetentionPolicy.WhenScaled, statefulset.Retain)
	}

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

func defaultStatefulSet(on *feature.Set, set *statefulset.StatefulSet) {
	DefaultStatefulSetSpec(on, &set.Spec)
	pod.Normalize(&set.Spec.Template)
}

func prepareStatefulSet(c *report.Collector, set, old *statefulset.StatefulSet) {
	spec, allowed := &set.Spec, allowedAfter(&c.Features, specOf(old))
	if rolling := spec.UpdateStrategy.RollingUpdate; rolling != nil && !allowed.MaxUnavailable {
		rolling.MaxUnavailable = nil
	}
	if !allowed.Retention {
		spec.PersistentVolumeClaimRetentionPolicy = nil
	}
	pod.Drop(c, report.Root(templateField), &spec.Template, templateOf(specOf(old)))
}

// specOf returns the spec of a set that may be nil.
func specOf(set *statefulset.StatefulSet) *statefulset.Spec {
	if set == nil {
		return nil
	}
	return &set.Spec
}
