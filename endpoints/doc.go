// Package endpoints holds the core/v1 Endpoints type, and answers what an
// object of it means.
//
// An [Endpoints] object is a list of subsets, each standing for all its
// addresses on all its ports. Many lists stand for the same targets.
//
//   - To read the targets: [Endpoints.Expand] and [Endpoints.ByPortName].
//   - To regroup and compare: [Pack], [Equal] and [Diff].
//   - To see what the cluster makes of the object: [Mirror] and [MirrorFor].
//   - To move to EndpointSlices and back: [Endpoints.ToSlices] and [FromSlices].
//   - To use k8s.io/api's types: [FromAPI], [Endpoints.ToAPI] and [AddToScheme].
//
// No function needs a defaulted object, changes the object that it is given, or
// connects to an address. Those that return an error stop at the first invalid
// field; package validation reports them all, as the server would.
package endpoints
