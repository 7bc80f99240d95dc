// Package validation gives the errors and warnings of a Kubernetes API server for
// Endpoints, StatefulSets and FlowSchemas, without a server and without copying the
// object. The answers are those of the newest known release, or of the cluster that [For]
// names. Package admission takes the other kinds too.
//
// # Errors
//
// [Endpoints], [StatefulSet] and [FlowSchema] answer a create. Their Update and
// StatusUpdate forms answer a replacement of an old object, and are as lenient
// towards what it already has as the server is. [PodTemplate], [ClaimTemplate] and
// [StatefulSetSpec] check those types where another resource embeds them.
//
// All errors come at once, in a fixed order; nil means valid. After a thousand, a last
// one counts the rest. Their fields and types are the server's, misspellings included, so
// that an assertion holds against a cluster too. Their texts are ours, and may change.
//
// # Warnings
//
// [Warnings] gives the server's warnings, what the API reference demands beyond
// the server, and advice on what is stored but cannot work. [Strict] makes errors
// of the second kind, and [Silence] turns a rule off.
//
// # What is checked
//
// An object is judged as a request: it need not be defaulted, and whatever the
// server would reset or drop, such as the status of a new object, is passed over.
// No function changes its arguments, and a nil object is an error. Admission
// plugins, and anything that depends on the rest of a cluster, are not modelled.
package validation
