package apps

import (
	appsv1 "k8s.io/api/apps/v1"

	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// DaemonSet returns the rules of that kind.
func DaemonSet() rules.Kind[*appsv1.DaemonSet] {
	return rules.Kind[*appsv1.DaemonSet]{
		Meta: meta.Kind{Namespaced: true}.Always,
		Pods: func(w *appsv1.DaemonSet) rules.Pods {
			return rules.Pods{Field: "spec.template", Template: &w.Spec.Template, Selector: w.Spec.Selector}
		},
		Status: &rules.Status[*appsv1.DaemonSet]{},
	}
}
