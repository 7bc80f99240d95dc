package feature

// Rules for workloads.
const (
	// SetNamesUnchecked no longer checks the format of a ReplicaSet's or a DaemonSet's name and generateName on an update.
	SetNamesUnchecked = since * 34
	// CronConditionDefault defaults the status in a podFailurePolicy's conditions in a CronJob too.
	CronConditionDefault = since * 34
	// EmptyJobNeedsNoStart lets a suspended Job of 0 completions finish without a startTime.
	EmptyJobNeedsNoStart = since * 33
	// ResumedJobRestarts lets a Job's startTime change as its condition Suspended turns false.
	ResumedJobRestarts = since * 34
	// JobStartTimeInvalid reports a change to a running Job's startTime as Invalid, not as Required.
	JobStartTimeInvalid = since * 36
	// UnstartedJobIdle lets the gates for suspended Jobs apply to one that has never started, before it has the condition Suspended.
	UnstartedJobIdle = since * 36
	// JobIdentityUnchecked no longer checks the format of a Job's name, or its generated labels, on an update.
	JobIdentityUnchecked = since * 37
)

// Rules for claims, disruption budgets and autoscalers.
const (
	// ResizeStatusesPath reports a claim's allocatedResourceStatuses under that name, not in the singular.
	ResizeStatusesPath = since * 34
	// AttributesClassCancelled lets a claim give up its volumeAttributesClassName as long as its volume has no such class.
	AttributesClassCancelled = since * 34
	// BudgetMarkerDroppedLate drops the marker of policy/v1beta1 only from a budget's selector that is new or changed, and counts it as a change.
	BudgetMarkerDroppedLate = since * 37
	// ConditionsByKey calls a budget's condition without a type or a status Required, and reports a repeated one at its index.
	ConditionsByKey = since * 37
	// ToleranceAnnotationsDropped drops the annotations scale-up-tolerance and scale-down-tolerance of autoscaling.alpha.kubernetes.io.
	ToleranceAnnotationsDropped = since * 33
	// AutoscalerAPIVersion checks the apiVersion of the objects that an autoscaler refers to.
	AutoscalerAPIVersion = since * 34
	// MaxReplicasRequired calls an autoscaler's maxReplicas of 0 Required, not Invalid.
	MaxReplicasRequired = since * 36
	// ObjectMetricByAverage lets an object metric in the annotation of an autoscaling/v1 have an averageValue alone.
	ObjectMetricByAverage = since * 36
)
