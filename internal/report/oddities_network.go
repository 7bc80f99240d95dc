package report

// Names that the server misspells in Services and Namespaces.
const (
	NamespacePhase Oddity = ".phase|.Phase"
	SourceRanges   Oddity = ".loadBalancerSourceRanges|.LoadBalancerSourceRanges"
)
