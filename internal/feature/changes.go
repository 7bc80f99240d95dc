package feature

// What changed between releases without a gate: one row for each, named for the
// behaviour of the releases that have it. The comments become docs/releases.md.

// Served versions.
const (
	// FlowControlV1beta1 serves flowcontrol.apiserver.k8s.io/v1beta1.
	FlowControlV1beta1 = before * 26
	// FlowControlV1beta2 serves flowcontrol.apiserver.k8s.io/v1beta2.
	FlowControlV1beta2 = before * 29
	// FlowControlV1beta3 serves flowcontrol.apiserver.k8s.io/v1beta3.
	FlowControlV1beta3 = before * 32
)

// Known fields.
const ()

// Metadata and formats.
const ()

// Pod specs and claim specs.
const ()

// Pods.
const ()

// StatefulSets.
const ()

// The StatefulSet controller.
const ()

// Deployments, ReplicaSets and DaemonSets.
const ()

// Jobs and CronJobs.
const ()

// Autoscalers and disruption budgets.
const ()

// Services, Endpoints and EndpointSlices.
const ()

// Ingresses and NetworkPolicies.
const ()

// Claims, ConfigMaps, Secrets, accounts, namespaces and roles.
const ()

// Flow control.
const ()

// The mirroring and Endpoints controllers.
const ()
