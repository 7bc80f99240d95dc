// Package admission runs the whole of a request to the API server of Kubernetes
// 1.34, without a server: what it would store, or why it would refuse.
//
//   - [Create], [Update] and [UpdateStatus] reset the status, generate the name,
//     count the generation, default, drop fields behind disabled gates, and validate.
//   - [Diff] says what replacing a live object would change, and what that would
//     do to a StatefulSet's pods.
//   - [Handler] is a validating webhook that adds what the server lacks.
//
// # Objects
//
// An object is an Endpoints, a StatefulSet or a FlowSchema: one of this module's
// types, its twin in k8s.io/api (v1 or v1beta2 for a FlowSchema), or an
// *unstructured.Unstructured. A result has the type of the argument, and shares
// nothing with it. Arguments are never changed.
//
// # Errors
//
// An error is an *apierrors.StatusError, as a client would get it. It is Invalid
// for a refused object, and BadRequest for one that is nil, cannot be decoded, is
// of another kind, or has another name or namespace than the request.
//
// # What only a cluster knows
//
// A new object gets no uid, resourceVersion or creationTimestamp, and a generated
// name ends in "xxxxx". No conflict is ever reported, and managedFields are passed
// on as they are. Admission plugins are not modelled.
package admission
