package feature

// Workloads, claims, budgets and autoscalers.
const (
	// AutoscalerAPIVersion checks the apiVersion of the objects that an autoscaler refers to.
	AutoscalerAPIVersion = since * 34
)
