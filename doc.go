// Package kuberules gives the cluster's answer without a cluster, for Endpoints,
// StatefulSet and FlowSchema: what the API server of Kubernetes 1.34 would store
// or refuse, and what its controllers would then do. This package holds no code.
//
// # Will the server take it?
//
//   - [github.com/kuberules/kuberules/admission] answers a whole create or
//     update, says what a change would do, and has a webhook handler. Start here.
//   - [github.com/kuberules/kuberules/validation] gives only the errors and
//     warnings, without copying the object.
//   - [github.com/kuberules/kuberules/defaults] only fills in defaults.
//   - [github.com/kuberules/kuberules/manifest] reads objects from YAML and
//     JSON, and knows the line of each field.
//
// # What will the cluster do with it?
//
// Each kind has a package with its type, conversions from and to k8s.io/api, and
// its algorithms:
//
//   - [github.com/kuberules/kuberules/endpoints]
//   - [github.com/kuberules/kuberules/statefulset]
//   - [github.com/kuberules/kuberules/flowschema]
//
// Below each is a package of generators for property tests.
//
// # Promises
//
// The functions are pure: they use no network, no clock and no global state, and
// are safe for concurrent use. They change no argument unless they say so, return
// results in a fixed order, and do not panic on bad input.
//
// Exported names, the fields and types of errors, and the names of warning rules
// are stable. The texts of messages are for people, and may change. Only the object
// is judged, not admission plugins or the state of a cluster.
package kuberules

//go:generate go run k8s.io/code-generator/cmd/deepcopy-gen@v0.34.3 --output-file zz_generated.deepcopy.go ./endpoints ./flowschema ./statefulset
