package options

// Write holds the settings of a patch or an apply.
type Write struct {
	// Force makes an apply take fields from their other managers.
	Force bool
}
