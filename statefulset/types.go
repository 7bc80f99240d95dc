package statefulset

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// StatefulSet runs numbered pods, each of which keeps its host name and its
// storage when it is replaced.
//
// +k8s:deepcopy-gen=true
// +k8s:deepcopy-gen:interfaces=k8s.io/apimachinery/pkg/runtime.Object
type StatefulSet struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   Spec   `json:"spec,omitempty"`
	Status Status `json:"status,omitempty"`
}

// List is a list of [StatefulSet]. Its kind is StatefulSetList.
//
// +k8s:deepcopy-gen=true
// +k8s:deepcopy-gen:interfaces=k8s.io/apimachinery/pkg/runtime.Object
type List struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []StatefulSet `json:"items"`
}

// Spec is what the user wants of a set. Selector, VolumeClaimTemplates,
// ServiceName and PodManagementPolicy cannot change once the set exists.
//
// +k8s:deepcopy-gen=true
type Spec struct {
	// Replicas is the number of pods: [DefaultReplicas] when nil.
	Replicas *int32 `json:"replicas,omitempty"`
	// Selector finds the set's pods. It is required, and must match the labels
	// of Template.
	Selector *metav1.LabelSelector `json:"selector"`
	// Template describes each pod. Its restartPolicy can only be Always.
	Template corev1.PodTemplateSpec `json:"template"`
	// VolumeClaimTemplates give each pod claims of its own. A claim replaces
	// any volume of Template that has its name.
	// +listType=atomic
	VolumeClaimTemplates []corev1.PersistentVolumeClaim `json:"volumeClaimTemplates,omitempty"`
	// ServiceName is the Service under which the pods get their DNS names.
	ServiceName string `json:"serviceName"`
	// PodManagementPolicy is [OrderedReady] when empty.
	PodManagementPolicy PodManagementPolicy `json:"podManagementPolicy,omitempty"`
	// UpdateStrategy says how a change to Template reaches the pods.
	UpdateStrategy UpdateStrategy `json:"updateStrategy,omitempty"`
	// RevisionHistoryLimit is how many unused revisions are kept:
	// [DefaultRevisionHistoryLimit] when nil.
	RevisionHistoryLimit *int32 `json:"revisionHistoryLimit,omitempty"`
	// MinReadySeconds is how long a pod must stay ready to count as available.
	MinReadySeconds int32 `json:"minReadySeconds,omitempty"`
	// PersistentVolumeClaimRetentionPolicy says when claims are deleted. When it
	// is nil, they never are.
	PersistentVolumeClaimRetentionPolicy *RetentionPolicy `json:"persistentVolumeClaimRetentionPolicy,omitempty"`
	// Ordinals moves the numbering of the pods, which starts at 0 when it is nil.
	Ordinals *Ordinals `json:"ordinals,omitempty"`
}

// The numbers that the server fills in where a [Spec] has none.
const (
	DefaultReplicas             int32 = 1
	DefaultRevisionHistoryLimit int32 = 10
	DefaultMaxUnavailable       int32 = 1
)

// PodManagementPolicy says whether pods wait for each other when a set scales.
type PodManagementPolicy string

const (
	// OrderedReady creates pods from the lowest ordinal up and deletes them from
	// the highest down, one at a time.
	OrderedReady PodManagementPolicy = "OrderedReady"
	// Parallel creates and deletes pods without waiting.
	Parallel PodManagementPolicy = "Parallel"
)

// UpdateStrategy says how pods move to a new template.
//
// +k8s:deepcopy-gen=true
type UpdateStrategy struct {
	// Type is [RollingUpdate] when empty.
	Type UpdateStrategyType `json:"type,omitempty"`
	// RollingUpdate tunes a rolling update, and must be nil under any other type.
	RollingUpdate *RollingUpdateStrategy `json:"rollingUpdate,omitempty"`
}

// UpdateStrategyType names an [UpdateStrategy].
type UpdateStrategyType string

const (
	// RollingUpdate has the controller replace pods, from the highest ordinal down.
	RollingUpdate UpdateStrategyType = "RollingUpdate"
	// OnDelete gives a pod the new template only once something else deletes it.
	OnDelete UpdateStrategyType = "OnDelete"
	// Recreate has the controller delete all outdated pods, and make new ones once
	// they have gone. It needs the feature gate StatefulSetRecreateStrategy of 1.37.
	Recreate UpdateStrategyType = "Recreate"
)

// RollingUpdateStrategy holds the settings of a [RollingUpdate].
//
// +k8s:deepcopy-gen=true
type RollingUpdateStrategy struct {
	// Partition is how many of the lowest pods keep the old template; nil means 0.
	// The API reference calls it an ordinal, but the controller counts it from
	// [Ordinals.Start].
	Partition *int32 `json:"partition,omitempty"`
	// MaxUnavailable is how many pods may be down during an update, as a number
	// or a percentage above 0: [DefaultMaxUnavailable] when nil. A cluster without
	// the feature gate MaxUnavailableStatefulSet drops it.
	MaxUnavailable *intstr.IntOrString `json:"maxUnavailable,omitempty"`
}

// RetentionPolicy says what becomes of the claims made from a set's templates.
//
// +k8s:deepcopy-gen=true
type RetentionPolicy struct {
	// WhenDeleted applies when the set is deleted: [Retain] when empty.
	WhenDeleted Retention `json:"whenDeleted,omitempty"`
	// WhenScaled applies to the claims of pods that scaling removes: [Retain]
	// when empty.
	WhenScaled Retention `json:"whenScaled,omitempty"`
}

// Retention is one choice of a [RetentionPolicy].
type Retention string

const (
	// Retain keeps a claim until someone deletes it.
	Retain Retention = "Retain"
	// Delete removes a claim once its pod is gone.
	Delete Retention = "Delete"
)

// Ordinals says how pods are numbered.
//
// +k8s:deepcopy-gen=true
type Ordinals struct {
	// Start is the lowest ordinal: the pods are [Start, Start+replicas).
	Start int32 `json:"start"`
}

// Status is what the controller last saw, which may be out of date.
//
// +k8s:deepcopy-gen=true
type Status struct {
	// ObservedGeneration is the metadata.generation that this status describes.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Replicas counts the pods that exist.
	Replicas int32 `json:"replicas"`
	// ReadyReplicas counts the pods that are running and ready.
	ReadyReplicas int32 `json:"readyReplicas,omitempty"`
	// CurrentReplicas counts the pods of CurrentRevision that are not terminating.
	CurrentReplicas int32 `json:"currentReplicas,omitempty"`
	// UpdatedReplicas counts the pods of UpdateRevision that are not terminating.
	UpdatedReplicas int32 `json:"updatedReplicas,omitempty"`
	// CurrentRevision is the revision that a rollout moves away from.
	CurrentRevision string `json:"currentRevision,omitempty"`
	// UpdateRevision is the revision of the present template.
	UpdateRevision string `json:"updateRevision,omitempty"`
	// CollisionCount salts the hash in revision names. It never falls.
	CollisionCount *int32 `json:"collisionCount,omitempty"`
	// Conditions hold at most one observation of each type.
	// +listType=map
	// +listMapKey=type
	Conditions []Condition `json:"conditions,omitempty" patchStrategy:"merge" patchMergeKey:"type"`
	// AvailableReplicas counts the pods that have been ready for minReadySeconds.
	AvailableReplicas int32 `json:"availableReplicas"`
}

// Condition is one observation about a set.
//
// +k8s:deepcopy-gen=true
type Condition struct {
	// Type says what was observed. It is required.
	Type ConditionType `json:"type"`
	// Status is True, False or Unknown.
	Status corev1.ConditionStatus `json:"status"`
	// LastTransitionTime is when Status last changed.
	LastTransitionTime metav1.Time `json:"lastTransitionTime,omitempty"`
	// Reason says why it changed, for programs.
	Reason string `json:"reason,omitempty"`
	// Message says why it changed, for people.
	Message string `json:"message,omitempty"`
}

// ConditionType names a [Condition].
type ConditionType string

// Progressing is true from the start of an update under [Recreate] until all pods are ready again.
const Progressing ConditionType = "Progressing"
