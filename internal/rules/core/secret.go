package core

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// Secret returns the rules of that kind.
func Secret() rules.Kind[*corev1.Secret] {
	return rules.Kind[*corev1.Secret]{
		Meta:         meta.Kind{Namespaced: true}.Always,
		Confidential: []string{"data", "stringData"},
	}
}
