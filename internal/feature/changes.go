package feature

// What changed between releases without a gate: one row for each, named for the
// behaviour of the releases that have it, here and in the files changes_*.go. The
// comments become docs/releases.md.

// Served versions.
const (
	// FlowControlV1beta1 serves flowcontrol.apiserver.k8s.io/v1beta1.
	FlowControlV1beta1 = before * 26
	// FlowControlV1beta2 serves flowcontrol.apiserver.k8s.io/v1beta2.
	FlowControlV1beta2 = before * 29
	// FlowControlV1beta3 serves flowcontrol.apiserver.k8s.io/v1beta3.
	FlowControlV1beta3 = before * 32
)

// Known fields, which package newer lists.
const (
	// Fields132 knows the fields that came with 1.32, and so on.
	Fields132 = since * 32
	Fields133 = since * 33
	Fields134 = since * 34
	Fields135 = since * 35
	Fields136 = since * 36
	Fields137 = since * 37
	// FieldsOnly135 knows the fields that came with 1.35 and went with the next release, and so on.
	FieldsOnly135 = since*35 + before*36
	FieldsOnly136 = since*36 + before*37
)
