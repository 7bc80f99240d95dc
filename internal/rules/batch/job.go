package batch

import (
	batchv1 "k8s.io/api/batch/v1"

	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// Job returns the rules of that kind.
func Job() rules.Kind[*batchv1.Job] {
	return rules.Kind[*batchv1.Job]{
		Meta: meta.Kind{Namespaced: true}.Always,
		Pods: func(w *batchv1.Job) rules.Pods {
			return rules.Pods{Field: "spec.template", Template: &w.Spec.Template, Selector: w.Spec.Selector}
		},
		Status: &rules.Status[*batchv1.Job]{},
	}
}
