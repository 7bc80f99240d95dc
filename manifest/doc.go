// Package manifest reads Kubernetes objects from YAML and JSON, as kubectl and the API
// server would, and knows where each field stands.
//
// [Read] takes a file, and [Decode] a single object. They decode Endpoints, StatefulSets
// and FlowSchemas. A [Reader] does the same for one release, and for every kind that
// package admission judges. Any other kind is there as [Document.Unstructured].
//
// Nothing here fills in defaults or validates: pass the object on to package admission
// for that, and ask [Document.Position] for the line of each error that comes back.
//
// An object may have 3 MiB, as on the server, and a list 1 GiB; docs/manifests.md has
// every limit. The texts of errors are for people, and may change. None shows a value
// of a Secret.
package manifest
