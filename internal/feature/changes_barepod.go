package feature

// The kind Pod.
const (
	// PodResizeByUpdate refuses an update that changes a Pod's QoS class and, under InPlacePodVerticalScaling, takes one that changes CPU and memory.
	PodResizeByUpdate = before * 32
	// PodQOSClassImmutable keeps a status update from changing a Pod's qosClass.
	PodQOSClassImmutable = since * 32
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
