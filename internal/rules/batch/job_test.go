package batch_test

import (
	"strings"
	"testing"

	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

const job = `
apiVersion: batch/v1
kind: Job
metadata: {name: migrate}
spec:
  template:
    spec: {restartPolicy: Never, containers: [{name: web, image: "web:1"}]}`

// indexedJob has a selector of its own, so that it can be an old object as it is.
const indexedJob = `
apiVersion: batch/v1
kind: Job
metadata: {name: migrate}
spec:
  completionMode: Indexed
  completions: 8
  manualSelector: true
  selector: {matchLabels: {app: migrate}}
  template:
    metadata: {labels: {app: migrate}}
    spec: {restartPolicy: Never, containers: [{name: web, image: "web:1"}]}`

func TestLongJobName(t *testing.T) {
	ruletest.Run(t, job, []ruletest.Case{{
		Reason: "advice leads from the generated labels to their cause",
		Set:    "metadata: {name: " + strings.Repeat("a", 64) + "}",
		Want: []string{
			"Invalid spec.template.metadata.labels[job-name]", "Invalid spec.template.metadata.labels[batch.kubernetes.io/job-name]",
			"advice/name-too-long metadata.name",
		},
	}})
}

func TestJob(t *testing.T) {
	ruletest.Run(t, indexedJob, []ruletest.Case{
		{Reason: "the name is part of a host name", Set: "metadata: {name: a.b}", Want: []string{"Invalid metadata.name"}},
		{
			Reason: "the fault is in generateName",
			Set:    "metadata: {name: null, generateName: a.b-}",
			Want:   []string{"Invalid metadata.generateName"},
		},
		{Reason: "many indexes at once", Set: "spec: {completions: 100001, parallelism: 10001}", Want: []string{"server/many-completions spec"}},
		{
			Reason: "advice holds for its pods",
			Set:    `spec: {template: {spec: {containers: [{name: web, image: " web"}]}}}`,
			Want:   []string{"advice/pod-refused spec.template.spec.containers[0].image"},
		},
	})
}
