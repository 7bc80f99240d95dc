package networking

import (
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// NetworkPolicy returns the rules of that kind.
func NetworkPolicy() rules.Kind[*networkingv1.NetworkPolicy] {
	return rules.Kind[*networkingv1.NetworkPolicy]{
		Meta: meta.Kind{Namespaced: true}.Always,
	}
}
