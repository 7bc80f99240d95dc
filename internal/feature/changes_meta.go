package feature

// Metadata.
const (
	// IndexedOwnerErrors puts the index into the path of an error in an owner reference, and calls an empty field Required.
	IndexedOwnerErrors = since * 37
)
