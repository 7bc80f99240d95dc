// Package defaults fills in what the API server of Kubernetes 1.34 fills in.
//
// Each function changes its argument in place, does nothing for nil, and is
// idempotent. A value that the user set is kept, with the server's own three
// exceptions: resource quantities are rounded up to thousandths; the deprecated
// serviceAccount follows serviceAccountName; and a StatefulSet's claim templates
// get the apiVersion and kind of a claim.
//
// Defaulting neither validates nor drops fields. Package admission does all three.
package defaults

import (
	"github.com/kuberules/kuberules/endpoints"
	"github.com/kuberules/kuberules/flowschema"
)

// Endpoints sets the protocol of each port that has none.
func Endpoints(e *endpoints.Endpoints) {
	if e == nil {
		return
	}
	for i := range e.Subsets {
		ports := e.Subsets[i].Ports
		for j := range ports {
			fill(&ports[j].Protocol, endpoints.DefaultProtocol)
		}
	}
}

// FlowSchema sets the precedence if it is 0.
func FlowSchema(schema *flowschema.FlowSchema) {
	if schema != nil {
		fill(&schema.Spec.MatchingPrecedence, flowschema.DefaultPrecedence)
	}
}

// fill sets a field that has its zero value.
func fill[T comparable](field *T, value T) {
	var zero T
	if *field == zero {
		*field = value
	}
}

// fillPointer sets a field that is nil.
func fillPointer[T any](field **T, value T) {
	if *field == nil {
		*field = new(T)
		**field = value
	}
}
