package batch

import (
	batchv1 "k8s.io/api/batch/v1"

	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// CronJob returns the rules of that kind.
func CronJob() rules.Kind[*batchv1.CronJob] {
	return rules.Kind[*batchv1.CronJob]{
		Meta: meta.Kind{Namespaced: true}.Always,
		Pods: func(w *batchv1.CronJob) rules.Pods {
			return rules.Pods{Field: "spec.jobTemplate.spec.template", Template: &w.Spec.JobTemplate.Spec.Template}
		},
		Status: &rules.Status[*batchv1.CronJob]{},
	}
}
