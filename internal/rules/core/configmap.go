package core

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// ConfigMap returns the rules of that kind.
func ConfigMap() rules.Kind[*corev1.ConfigMap] {
	return rules.Kind[*corev1.ConfigMap]{
		Meta: meta.Kind{Namespaced: true}.Always,
	}
}
