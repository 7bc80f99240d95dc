package networking

import (
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// Ingress returns the rules of that kind.
func Ingress() rules.Kind[*networkingv1.Ingress] {
	return rules.Kind[*networkingv1.Ingress]{
		Meta:   meta.Kind{Namespaced: true}.Always,
		Status: &rules.Status[*networkingv1.Ingress]{},
	}
}
