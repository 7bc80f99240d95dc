package report

// Names that the server misspells in a Pod's status.
const (
	PodConditionType Oddity = ".type|.Type"
	ImageStatus      Oddity = ".image|.imageVolumeStatus"
	PodClaimName     Oddity = ".resourceClaimName|.name"
)
