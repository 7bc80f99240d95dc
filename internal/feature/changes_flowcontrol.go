package feature

// Built-in FlowSchemas.
const (
	// EndpointsLockFlowSchemas has the built-in FlowSchemas endpoint-controller and workload-leader-election.
	EndpointsLockFlowSchemas = before * 34
)
