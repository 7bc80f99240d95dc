package core

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// Namespace returns the rules of that kind.
func Namespace() rules.Kind[*corev1.Namespace] {
	return rules.Kind[*corev1.Namespace]{
		Meta:   meta.Kind{}.Always,
		Status: &rules.Status[*corev1.Namespace]{},
	}
}
