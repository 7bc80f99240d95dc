package batch_test

import (
	"testing"

	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

func TestJobStatus(t *testing.T) {
	ruletest.Run(t, indexedJob, []ruletest.Case{
		{
			Reason: "failure is announced", Op: request.UpdateStatus,
			Set:  `status: {startTime: "2025-01-01T00:00:00Z", conditions: [{type: Failed, status: "True"}]}`,
			Want: []string{"Invalid status.conditions"},
			Says: "FailureTarget",
		},
		{Reason: "but not without the gate", Op: request.UpdateStatus, Release: 31, Set: `status: {conditions: [{type: Failed, status: "True"}]}`},
		{
			Reason: "the start is fixed", Op: request.UpdateStatus,
			Old:  `status: {startTime: "2025-01-01T00:00:00Z"}`,
			Set:  "status: {startTime: null}",
			Want: []string{"Required status.startTime"},
			Says: "keep 2025-01-01T00:00:00Z",
		},
		{Reason: "a fault that stays is let through", Op: request.UpdateStatus, Old: "status: {ready: 2}", Set: "status: {failed: 1}"},
		{
			Reason: "one that changes is not", Op: request.UpdateStatus,
			Old:  "status: {ready: 2}",
			Set:  "status: {ready: 3}",
			Want: []string{"Invalid status.ready"},
		},
	})
}
