package feature

// The StatefulSet controller.
const (
	// NullCreationTimestamp encodes a missing creationTimestamp as null, which gives a StatefulSet's template another revision name.
	NullCreationTimestamp = before * 34
	// EndpointsManagedBy labels the Endpoints of a Service with a selector as managed by the Endpoints controller.
	EndpointsManagedBy = since * 33
)
