// Package manifest reads Endpoints, StatefulSets and FlowSchemas from YAML and
// JSON, as kubectl and the API server would, and knows where each field stands.
//
// [Read] takes a file, and [Decode] a single object. Neither fills in defaults
// or validates: pass [Document.Object] on to package admission for that, and
// ask [Document.Position] for the line of each error that comes back.
//
// A document may have 32 MiB and nest 10,000 deep, and its aliases may stand
// for a million values; docs/manifests.md lists every limit. The texts of errors
// are for people, and may change.
package manifest
