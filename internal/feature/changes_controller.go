package feature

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
	// EndpointsManagedBy labels the Endpoints of a Service with a selector as managed by the Endpoints controller.
	EndpointsManagedBy = since * 33
)
