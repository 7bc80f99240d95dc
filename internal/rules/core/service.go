package core

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// Service returns the rules of that kind.
func Service() rules.Kind[*corev1.Service] {
	return rules.Kind[*corev1.Service]{
		Meta:   meta.Kind{Namespaced: true}.Always,
		Status: &rules.Status[*corev1.Service]{},
	}
}
