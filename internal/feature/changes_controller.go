package feature

// The StatefulSet controller.
const (
	// NullCreationTimestamp encodes a missing creationTimestamp as null, which gives a StatefulSet's template another revision name.
	NullCreationTimestamp = before * 34
)
