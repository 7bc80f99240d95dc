package feature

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
	// PodResourcesInPart lets a pod's own resources leave out a request that its containers have, and holds their limits of huge pages against the pod's.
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
