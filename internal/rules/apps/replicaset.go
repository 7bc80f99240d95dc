package apps

import (
	appsv1 "k8s.io/api/apps/v1"

	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// ReplicaSet returns the rules of that kind.
func ReplicaSet() rules.Kind[*appsv1.ReplicaSet] {
	return rules.Kind[*appsv1.ReplicaSet]{
		Meta: meta.Kind{Namespaced: true}.Always,
		Pods: func(w *appsv1.ReplicaSet) rules.Pods {
			return rules.Pods{Field: "spec.template", Template: &w.Spec.Template, Selector: w.Spec.Selector}
		},
		Status: &rules.Status[*appsv1.ReplicaSet]{},
	}
}
