package report

// Advice on pod specs.
const (
	// UnknownPortName is a probe or hook that names a port which its container does not declare, and so can never succeed.
	UnknownPortName Rule = "advice/unknown-port-name"
	// RootUnderNonRoot is a container that is to run as user 0 under runAsNonRoot, which the node refuses to start.
	RootUnderNonRoot Rule = "advice/root-under-non-root"
)
