package core

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// Claim returns the rules of that kind.
func Claim() rules.Kind[*corev1.PersistentVolumeClaim] {
	return rules.Kind[*corev1.PersistentVolumeClaim]{
		Meta:   meta.Kind{Namespaced: true}.Always,
		Status: &rules.Status[*corev1.PersistentVolumeClaim]{},
	}
}
