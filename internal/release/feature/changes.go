package feature

// What changed between releases without a gate: one row for each, named for the
// behaviour of the releases that have it. The comments become docs/generated/gates.md.

// Served versions.
const (
	// FlowControlV1beta1 serves flowcontrol.apiserver.k8s.io/v1beta1.
	FlowControlV1beta1 = before * 26
	// FlowControlV1beta2 serves flowcontrol.apiserver.k8s.io/v1beta2.
	FlowControlV1beta2 = before * 29
	// FlowControlV1beta3 serves flowcontrol.apiserver.k8s.io/v1beta3.
	FlowControlV1beta3 = before * 32
	// MutatingPoliciesV1 serves MutatingAdmissionPolicy and its binding in admissionregistration.k8s.io/v1.
	MutatingPoliciesV1 = since * 36
	// MutatingPoliciesV1beta1 can be told to serve them in v1beta1.
	MutatingPoliciesV1beta1 = since * 34
	// MutatingPoliciesV1alpha1 can be told to serve them in v1alpha1.
	MutatingPoliciesV1alpha1 = since * 32
)

// Served kinds.
const (
	// AttributesClassV1 serves VolumeAttributesClass in storage.k8s.io/v1.
	AttributesClassV1 = since * 34
)

// Known fields, which package newer lists.
const (
	// Fields132 knows the fields that came with 1.32, and so on.
	Fields132 = since * 32
	Fields133 = since * 33
	Fields134 = since * 34
	Fields135 = since * 35
	Fields136 = since * 36
	Fields137 = since * 37
	// FieldsOnly135 knows the fields that came with 1.35 and went with the next release, and so on.
	FieldsOnly135 = since*35 + before*36
	FieldsOnly136 = since*36 + before*37
)

// Metadata.
const (
	// IndexedOwnerErrors puts the index into the path of an error in an owner reference, and calls an empty field Required.
	IndexedOwnerErrors = since * 37
	// MissingObjectConflicts answers an update of a missing object that names a uid with Conflict, not with NotFound.
	MissingObjectConflicts = before * 34
	// UntrackedWriteKeepsOwners keeps managedFields when the field manager cannot track a write, as for a list item without its key. Before, they are dropped.
	UntrackedWriteKeepsOwners = since * 37
)

// Custom resources.
const (
	// StatusRatcheting lets an update of a custom resource's status keep a value that its schema now refuses.
	StatusRatcheting = since * 33
	// UnknownFormatWarnings warns of a format in a definition that the server does not check.
	UnknownFormatWarnings = since * 34
	// StatusOwnsMetadata makes a write to a custom resource's status own the metadata that it sends, though that is not stored.
	StatusOwnsMetadata = before * 36
	// NumberFormats validates a custom resource's numbers against the formats int32, int64, float and double.
	NumberFormats = since * 36
)

// Rules for pod specs.
const (
	// ImageNameLimitOnPath applies the limit of 255 characters to an image's path, not its whole name, when it chooses the default pull policy.
	ImageNameLimitOnPath = since * 32
	// OverlappingPathWarnings warns of files that overlap in a volume, and of empty sources in a projected one.
	OverlappingPathWarnings = since * 32
	// ImageVolumeOutlivesGate lets an update keep an image volume after its gate is turned off.
	ImageVolumeOutlivesGate = since * 32
	// NodeAffinityValues refuses a value that no label can have in a required node affinity, and warns of one in a preferred affinity.
	NodeAffinityValues = since * 33
	// PortOverlapWarnings warns of ports that overlap or share a name across a pod's containers.
	PortOverlapWarnings = since * 33
	// ImageVolumeSubPaths lets a container mount a part of an image volume.
	ImageVolumeSubPaths = since * 33
	// InitResizePolicy lets an init container have a resizePolicy.
	InitResizePolicy = since * 33
	// PodHugePages lets a pod's own resources name huge pages.
	PodHugePages = since * 33
	// PodResourcesInPart lets a pod's own resources leave out a request that its containers have, and compares their limits of huge pages with the pod's.
	PodResourcesInPart = since * 34
	// AppArmorMismatchWarning warns of an AppArmor annotation that differs from the pod's profile.
	AppArmorMismatchWarning = since * 34
	// WindowsPodResourcesRefused refuses resources for a Windows pod as a whole.
	WindowsPodResourcesRefused = since * 34
	// UserNamespaceDevicesRefused refuses volumeDevices in a pod with hostUsers false.
	UserNamespaceDevicesRefused = since * 34
	// InitRestartRulesChecked requires a restartPolicy of an init container that has restartPolicyRules.
	InitRestartRulesChecked = since * 35
	// EmptyCSIDriverOnlyRequired no longer calls the missing name of a CSI driver invalid too.
	EmptyCSIDriverOnlyRequired = since * 35
	// RestartRulesTooMany reports too many restart rules or exit codes as TooMany, not TooLong.
	RestartRulesTooMany = since * 36
	// InitResizeRestartRefused refuses the resize policy RestartContainer for an init container that is no sidecar.
	InitResizeRestartRefused = since * 36
	// TemplateImageReference requires the reference of an image volume in templates, as in pods.
	TemplateImageReference = since * 37
	// ShareProcessNamespacePath reports shareProcessNamespace at its own path, not under securityContext.
	ShareProcessNamespacePath = since * 37
)

// Rules for StatefulSets.
const (
	// ServiceNameChecked requires a new StatefulSet's serviceName to be a DNS label.
	ServiceNameChecked = since * 33
	// MutableHistoryLimit lets a StatefulSet's revisionHistoryLimit change, and warns of a negative one.
	MutableHistoryLimit = since * 33
	// StatefulSetTemplatesChecked checks a StatefulSet's pod spec and claim templates, of which earlier releases store almost any.
	StatefulSetTemplatesChecked = since * 34
	// StatefulSetImmutableByField reports a change to a StatefulSet's immutable field as Invalid there, not as Forbidden at spec.
	StatefulSetImmutableByField = since * 37
)

// The kind Pod.
const (
	// PodResizeByUpdate refuses an update that changes a Pod's QoS class and, under InPlacePodVerticalScaling, takes one that changes CPU and memory.
	PodResizeByUpdate = before * 32
	// PodQOSClassImmutable keeps a status update from changing a Pod's qosClass.
	PodQOSClassImmutable = since * 32
	// MemoryLimitsShrink lets a resize lower a memory limit without a restart.
	MemoryLimitsShrink = since * 34
	// PodResizePolicyDefaults fills in the resizePolicy of a Pod's containers, under InPlacePodVerticalScaling.
	PodResizePolicyDefaults = before * 33
	// RepeatedPodIPsRefused reports an address that a Pod's status has twice as a duplicate.
	RepeatedPodIPsRefused = before * 33
	// PodStatusGated drops the fields of closed gates from a Pod's status in a status update too.
	PodStatusGated = since * 33
	// PodConditionsPath reports a fault in a Pod's conditions under status, not under metadata.
	PodConditionsPath = since * 33
	// ContainerUserPath reports a fault in the user of a container's status under user, which earlier releases leave out.
	ContainerUserPath = since * 33
	// MirrorPodClaimsRefused refuses resourceClaims in a mirror pod.
	MirrorPodClaimsRefused = since * 33
	// EmptyPodIPRefusedTwice reports an empty first entry of podIPs for the whole list too.
	EmptyPodIPRefusedTwice = since * 37
	// PodGenerations counts the generations of a Pod.
	PodGenerations = since * 33
	// AppArmorAnnotationsAdded gives a new Pod the AppArmor annotation that matches each container's profile.
	AppArmorAnnotationsAdded = before * 34
	// PodClaimNamePath reports a bad resourceClaimName in a Pod's status at its own path, not at name.
	PodClaimNamePath = since * 36
	// SeveralExtendedRequests lets a Pod's status map one extended resource of a container to several requests.
	SeveralExtendedRequests = since * 35
	// SentQOSClassKept stores the qosClass that a new Pod brings in its status, in place of the right one.
	SentQOSClassKept = before * 37
	// PodClaimStatusesKept keeps a Pod's resourceClaimStatuses when a status update leaves them out.
	PodClaimStatusesKept = since * 37
)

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

// Addresses, Services, network policies, priority levels and service accounts.
const (
	// MountableSecretsWarning warns of a service account's annotation kubernetes.io/enforce-mountable-secrets.
	MountableSecretsWarning = since * 32
	// EndpointsDeprecated warns of any request for Endpoints.
	EndpointsDeprecated = since * 33
	// IPSpellingWarnings warns of an IP address or a CIDR range that is not in its canonical form.
	IPSpellingWarnings = since * 33
	// CanonicalSliceAddresses refuses an address of an IPv6 EndpointSlice that is not in its canonical form.
	CanonicalSliceAddresses = since * 33
	// KeptAddresses lets an update repeat an IP address or a CIDR range of the old object, however it is spelt.
	KeptAddresses = since * 33
	// KeptEndpoints does not check the subsets of an Endpoints object or the endpoints of an EndpointSlice again if an update leaves them alone.
	KeptEndpoints = since * 33
	// HeadlessServiceWarnings warns of the fields that have no effect on a headless Service.
	HeadlessServiceWarnings = since * 34
	// KeptServiceNames lets an update of a Service or an Ingress keep a Service's name that starts with a digit.
	KeptServiceNames = since * 34
	// KeptDefaultServiceName lets an update of an Ingress keep a Service's name that starts with a digit in its defaultBackend too.
	KeptDefaultServiceName = since * 35
	// PreferCloseWarning warns of a Service's trafficDistribution PreferClose.
	PreferCloseWarning = since * 35
	// ExternalIPsWarning warns of a Service's externalIPs.
	ExternalIPsWarning = since * 36
	// KeptPolicyNames does not check the format of a NetworkPolicy's names again on an update.
	KeptPolicyNames = since * 36
	// KeptBrokenRanges lets an update of a NetworkPolicy keep even a cidr that is no range at all.
	KeptBrokenRanges = since * 36
	// RequiredLevelTypes reports an empty type in a PriorityLevelConfiguration as missing, not as unsupported.
	RequiredLevelTypes = since * 36
	// DeclaredRules enforces, under DeclarativeValidationBeta, rules that report more in an object that is invalid already.
	DeclaredRules = since * 37
)

// Rules for volumes, classes, quotas and nodes.
const (
	// AttributesClassScope lets a ResourceQuota have the scope VolumeAttributesClass.
	AttributesClassScope = since * 33
	// RepeatedPodRangesRefused reports a range that a Node's podCIDRs has twice as a duplicate.
	RepeatedPodRangesRefused = before * 33
	// QuotaRequestWarnings warns of a new ResourceQuota that allows more requests than limits.
	QuotaRequestWarnings = since * 35
	// RuntimeTolerationsPath reports a fault in a RuntimeClass's toleration at its own path, not under tolerations.tolerations.
	RuntimeTolerationsPath = since * 35
	// ControllerPrefixUnchecked no longer checks the format of a ReplicationController's generateName, nor of its name on an update.
	ControllerPrefixUnchecked = since * 35
	// StorageClassImmutableInvalid reports a change to a StorageClass's provisioner, parameters or reclaimPolicy as Invalid, not as Forbidden.
	StorageClassImmutableInvalid = since * 36
	// HandlerRequired calls the missing handler of a RuntimeClass Required, not Invalid.
	HandlerRequired = since * 36
	// ProviderIDImmutableInvalid reports a change to a Node's providerID as Invalid, not as Forbidden.
	ProviderIDImmutableInvalid = since * 37
)

// Admission plugins.
const (
	// MatchResourcesMisspelt leaves a letter out of the path of an error in a binding's matchResources.
	MatchResourcesMisspelt = before * 32
	// AttributesClassProtection gives a new VolumeAttributesClass a finalizer.
	AttributesClassProtection = since * 32
	// QuotaFollowsScope charges a quota for a pod or a claim that an update moves into its scope.
	QuotaFollowsScope = since * 33
)

// Built-in FlowSchemas.
const (
	// EndpointsLockFlowSchemas has the built-in FlowSchemas endpoint-controller and workload-leader-election.
	EndpointsLockFlowSchemas = before * 34
)

// The StatefulSet controller.
const (
	// NullCreationTimestamp encodes a missing creationTimestamp as null, which gives a StatefulSet's template another revision name.
	NullCreationTimestamp = before * 34
	// UpdateWaitsForAvailable has a StatefulSet's controller count a pod as down until it has been ready for minReadySeconds, also under Parallel.
	UpdateWaitsForAvailable = since * 34
	// PaddedOrdinalStopsSet has a StatefulSet's controller stop at a pod such as web-00, which earlier releases take for pod 0 and leave at that.
	PaddedOrdinalStopsSet = since * 34
	// OnDeleteCompletes moves a StatefulSet's currentRevision on once all pods are updated and ready, also under OnDelete.
	OnDeleteCompletes = since * 37
	// DownPodsRollFirst has a Parallel StatefulSet with maxUnavailable replace all outdated pods that are already down, whatever the budget.
	DownPodsRollFirst = since * 37
)

// Other controllers.
const (
	// BackoffCountsNoPods has a Job report no active pod while a back-off keeps it from making one. Seen on 1.31 and 1.34, and not on 1.37.
	BackoffCountsNoPods = before * 37
	// NodeWakesOnlyForPods has a DaemonSet's status follow a node's change only if a pod must come or go there.
	NodeWakesOnlyForPods = since * 33
	// EndpointsManagedBy labels the Endpoints of a Service with a selector as managed by the Endpoints controller.
	EndpointsManagedBy = since * 33
)

// The mirroring controller.
const (
	// MirrorsCanonicalIPs rewrites each IP canonically when it mirrors an Endpoints object to slices.
	MirrorsCanonicalIPs = since * 33
)
