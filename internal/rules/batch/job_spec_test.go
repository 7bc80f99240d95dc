package batch_test

import (
	"testing"

	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

func TestJobSpec(t *testing.T) {
	ruletest.Run(t, job, []ruletest.Case{
		{
			Reason: "the default restart policy will not do",
			Set:    "spec: {template: {spec: {restartPolicy: null}}}",
			Want:   []string{"Required spec.template.spec.restartPolicy"},
			Says:   `"Never" or "OnFailure"`,
		},
		{Reason: "indexes need a number", Set: "spec: {completionMode: Indexed, parallelism: 2}", Want: []string{"Required spec.completions"}},
		{
			Reason: "a limit for each index needs indexes",
			Set:    "spec: {backoffLimitPerIndex: 1}",
			Want:   []string{"Invalid spec.backoffLimitPerIndex"},
		},
		{Reason: "a manager has a domain", Set: "spec: {managedBy: queue}", Want: []string{"Invalid spec.managedBy"}},
		{
			Reason: "where the server panics",
			Set:    "spec: {completionMode: Indexed, parallelism: 2, successPolicy: {rules: [{succeededCount: 0}]}}",
			Want:   []string{"Required spec.completions"},
		},
	})
}
