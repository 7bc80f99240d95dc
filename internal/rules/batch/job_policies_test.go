package batch_test

import (
	"testing"

	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

func TestJobPolicies(t *testing.T) {
	ruletest.Run(t, indexedJob, []ruletest.Case{
		{
			Reason: "a rule has one trigger",
			Set:    "spec: {podFailurePolicy: {rules: [{action: Ignore}]}}",
			Want:   []string{"Invalid spec.podFailurePolicy.rules[0]"},
		},
		{
			Reason: "0 is no failure",
			Set:    "spec: {podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [0]}}]}}",
			Want:   []string{"Invalid spec.podFailurePolicy.rules[0].onExitCodes.values[0]"},
		},
		{
			Reason: "the container exists",
			Set:    "spec: {podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {containerName: db, operator: NotIn, values: [0]}}]}}",
			Want:   []string{"Invalid spec.podFailurePolicy.rules[0].onExitCodes.containerName"},
		},
		{
			Reason: "a count is a part of the indexes",
			Set:    `spec: {successPolicy: {rules: [{succeededIndexes: "1-2", succeededCount: 3}]}}`,
			Want:   []string{"Invalid spec.successPolicy.rules[0].succeededCount"},
			Says:   "succeededIndexes, 2",
		},
	})
}
