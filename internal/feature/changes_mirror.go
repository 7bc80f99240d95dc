package feature

// The mirroring controller.
const (
	// MirrorsCanonicalIPs rewrites each IP canonically when it mirrors an Endpoints object to slices.
	MirrorsCanonicalIPs = since * 33
)
