package core

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// ServiceAccount returns the rules of that kind.
func ServiceAccount() rules.Kind[*corev1.ServiceAccount] {
	return rules.Kind[*corev1.ServiceAccount]{
		Meta: meta.Kind{Namespaced: true}.Always,
	}
}
