package feature

// Addresses.
const (
	// IPSpellingWarnings warns of an IP address or a CIDR range that is not in its canonical form.
	IPSpellingWarnings = since * 33
)
