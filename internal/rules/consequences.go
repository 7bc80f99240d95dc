package rules

// Consequences is what a controller does after an update.
type Consequences struct {
	// Rolls is set if it replaces running pods.
	Rolls bool
}
