// Package admission runs the whole of a request to a Kubernetes API server, without a
// server: what it would store, or why it would refuse.
//
//   - [Create], [Update] and [UpdateStatus] reset the status, generate the name,
//     count the generation, default, drop fields behind disabled gates, and validate.
//   - [Diff] says what replacing a live object would change, and [Explain] what then
//     becomes of pods and claims.
//   - [Upgrade] says what another release would make of an object.
//   - [Handler] is a validating webhook that adds what the server lacks.
//
// The answers are those of the newest known release, or of the cluster that [For] names.
//
// # Objects
//
// An object is of a kind that docs/generated/kinds.md lists, and that [StandingOf] calls judged. It
// is a type of k8s.io/api, one of this module's three, or an *unstructured.Unstructured.
// A result has the type of the argument, and shares nothing with it. Arguments are never
// changed.
//
// # Errors
//
// An error is an *apierrors.StatusError, as a client would get it. It is Invalid
// for a refused object, and BadRequest for one that is nil, cannot be decoded, is
// of another kind, or has another name or namespace than the request. No text repeats
// a Secret's values.
//
// # What only a cluster knows
//
// A new object gets no uid, resourceVersion, creationTimestamp, cluster IP or node port,
// and a generated name ends in "xxxxx". No conflict is ever reported, and managedFields
// are passed on as they are: package patch keeps those. Admission plugins are not modelled.
package admission
