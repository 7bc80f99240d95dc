package core

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// Pod returns the rules of that kind.
func Pod() rules.Kind[*corev1.Pod] {
	return rules.Kind[*corev1.Pod]{
		Meta: meta.Kind{Namespaced: true}.Always,
		Pods: func(p *corev1.Pod) rules.Pods {
			return rules.Pods{Template: &corev1.PodTemplateSpec{ObjectMeta: p.ObjectMeta, Spec: p.Spec}}
		},
		Status: &rules.Status[*corev1.Pod]{},
	}
}
