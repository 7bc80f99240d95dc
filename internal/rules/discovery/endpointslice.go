package discovery

import (
	discoveryv1 "k8s.io/api/discovery/v1"

	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// EndpointSlice returns the rules of that kind.
func EndpointSlice() rules.Kind[*discoveryv1.EndpointSlice] {
	return rules.Kind[*discoveryv1.EndpointSlice]{
		Meta: meta.Kind{Namespaced: true}.Always,
	}
}
