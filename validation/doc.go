// Package validation gives the errors and warnings of the API server of
// Kubernetes 1.34 for an object, without a server.
//
// # Errors
//
// [Endpoints], [StatefulSet] and [FlowSchema] answer a create. Their Update and
// StatusUpdate forms answer a replacement of an old object, and are as lenient
// towards what it already has as the server is. [PodTemplate], [ClaimTemplate] and
// [StatefulSetSpec] check those types where another resource embeds them.
//
// All errors come at once, in a fixed order; nil means valid. Their fields and
// types are the server's, misspellings included, so that an assertion holds against
// a cluster too. Their texts are ours, and may change.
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
