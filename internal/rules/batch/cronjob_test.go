package batch_test

import (
	"testing"

	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

const cronJob = `
apiVersion: batch/v1
kind: CronJob
metadata: {name: report}
spec:
  schedule: 30 2 * * *
  jobTemplate:
    spec:
      template:
        spec: {restartPolicy: Never, containers: [{name: web, image: "web:1"}]}`

func TestCronJob(t *testing.T) {
	ruletest.Run(t, cronJob, []ruletest.Case{
		{Reason: "the template gets no defaults of a Job", Stored: "spec: {concurrencyPolicy: Allow, jobTemplate: {spec: {backoffLimit: null}}}"},
		{
			Reason: "the name leaves room for the time",
			Set:    "metadata: {name: evening-orchard-inventory-scheduled-catalogue-refresh}",
			Want:   []string{"Invalid metadata.name"},
			Says:   "at most 52",
		},
		{
			Reason: "the server makes the selector",
			Set:    "spec: {jobTemplate: {spec: {manualSelector: true}}}",
			Want:   []string{"NotSupported spec.jobTemplate.spec.manualSelector"},
		},
		{
			Reason: "a bad label shows only in the Jobs",
			Set:    "spec: {jobTemplate: {metadata: {labels: {a b: c}}}}",
			Want:   []string{"advice/job-refused spec.jobTemplate.metadata.labels[a b]"},
		},
	})
}
