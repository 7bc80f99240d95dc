package batch_test

import (
	"testing"

	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

func TestJobDefaults(t *testing.T) {
	ruletest.Run(t, job, []ruletest.Case{
		{Reason: "one pod, once", Stored: "spec: {completions: 1, parallelism: 1, backoffLimit: 6, podReplacementPolicy: TerminatingOrFailed}"},
		{Reason: "parallelism alone makes a work queue", Set: "spec: {parallelism: 2}", Stored: "spec: {completions: null}"},
		{
			Reason: "a Job without labels gets its pods'",
			Set:    "spec: {template: {metadata: {labels: {app: a}}}}",
			Stored: "metadata: {labels: {app: a, job-name: migrate}}",
		},
		{
			Reason: "under a generated name, only those that were sent",
			Set:    "metadata: {name: null, generateName: a-}, spec: {template: {metadata: {labels: {app: a}}}}",
			Stored: "metadata: {labels: {app: a, job-name: null}}",
		},
		{Reason: "one with labels keeps them", Set: "metadata: {labels: {app: a}}", Stored: "metadata: {labels: {job-name: null}}"},
		{
			Reason: "a closed gate drops a field", Release: 31,
			Set:    "spec: {managedBy: a.io/queue}",
			Want:   []string{"advice/dropped-field spec.managedBy"},
			Stored: "spec: {managedBy: null}",
		},
	})
}
