// Package flowschema holds the FlowSchema of API Priority and Fairness, and says
// where an API server would send a request, and why.
//
//   - The object: [FlowSchema], [List], [AddToScheme], [FromAPI], [FlowSchema.ToAPI],
//     and [BuiltinFor] and [BuiltinLevels] for what a cluster starts with.
//   - A request: [Request], [ParseRequest], [ParseHTTPRequest], [ServiceAccountUser].
//   - One schema: [FlowSchema.Matches], and the same method on each of its parts.
//   - A set of schemas: [NewMatcher], [Matcher.Match], [Matcher.Explain], and
//     [Analyze] for the schemas that dangle, never win or tie.
//
// The answers were recorded from kube-apiserver 1.34. Where the API reference says
// otherwise, the comment concerned says so. Nothing here needs a defaulted object
// or changes its argument. An invalid spec gives an error with its first fault;
// package validation lists them all.
//
// What becomes of a request at its priority level (queues, seats, rejection) is
// not modelled. Texts for people may change; names, paths and orders do not.
package flowschema
