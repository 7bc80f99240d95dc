package defaults

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kuberules/kuberules/statefulset"
)

// StatefulSet fills in the set's spec, its pod template and its claim templates,
// as a server with the feature gate MaxUnavailableStatefulSet does.
func StatefulSet(set *statefulset.StatefulSet) {
	if set != nil {
		StatefulSetSpec(&set.Spec)
	}
}

// StatefulSetSpec is [StatefulSet] for a spec that is embedded in another resource.
func StatefulSetSpec(spec *statefulset.Spec) {
	if spec == nil {
		return
	}
	fillPointer(&spec.Replicas, statefulset.DefaultReplicas)
	fillPointer(&spec.RevisionHistoryLimit, statefulset.DefaultRevisionHistoryLimit)
	fill(&spec.PodManagementPolicy, statefulset.OrderedReady)
	updateStrategy(&spec.UpdateStrategy)

	fillPointer(&spec.PersistentVolumeClaimRetentionPolicy, statefulset.RetentionPolicy{})
	fill(&spec.PersistentVolumeClaimRetentionPolicy.WhenDeleted, statefulset.Retain)
	fill(&spec.PersistentVolumeClaimRetentionPolicy.WhenScaled, statefulset.Retain)

	PodTemplate(&spec.Template)
	for i := range spec.VolumeClaimTemplates {
		claim := &spec.VolumeClaimTemplates[i]
		claim.APIVersion, claim.Kind = "v1", "PersistentVolumeClaim"
		ClaimTemplate(claim)
	}
}

func updateStrategy(strategy *statefulset.UpdateStrategy) {
	// A type that the user spelt out does not bring rollingUpdate with it.
	if strategy.Type == "" {
		strategy.Type = statefulset.RollingUpdate
		fillPointer(&strategy.RollingUpdate, statefulset.RollingUpdateStrategy{})
	}
	if rolling := strategy.RollingUpdate; rolling != nil {
		fillPointer(&rolling.Partition, 0)
		if strategy.Type == statefulset.RollingUpdate {
			fillPointer(&rolling.MaxUnavailable, intstr.FromInt32(statefulset.DefaultMaxUnavailable))
		}
	}
}

// ClaimTemplate fills in a claim's volume mode and phase, and rounds its quantities.
func ClaimTemplate(claim *corev1.PersistentVolumeClaim) {
	if claim == nil {
		return
	}
	claimSpec(&claim.Spec)
	fill(&claim.Status.Phase, corev1.ClaimPending)
	round(claim.Status.Capacity)
	round(claim.Status.AllocatedResources)
}

func claimSpec(spec *corev1.PersistentVolumeClaimSpec) {
	fillPointer(&spec.VolumeMode, corev1.PersistentVolumeFilesystem)
	round(spec.Resources.Limits)
	round(spec.Resources.Requests)
}
