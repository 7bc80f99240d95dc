package core_test

import (
	"testing"

	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

func TestClaimStatus(t *testing.T) {
	ruletest.Run(t, volumeClaim, []ruletest.Case{
		{
			Reason: "no negative capacity", Op: request.UpdateStatus,
			Set:  `status: {capacity: {storage: "-1"}}`,
			Want: []string{"Invalid status.capacity[storage]"},
		},
		{
			Reason: "bare names are reserved", Op: request.UpdateStatus,
			Set:  `status: {allocatedResources: {cpu: "1"}}`,
			Want: []string{"NotSupported status.allocatedResources[cpu]"},
		},
		{
			Reason: "the path is the object's in any release", Op: request.UpdateStatus, Release: 33,
			Set:  "status: {allocatedResourceStatuses: {storage: Odd}}",
			Want: []string{"NotSupported status.allocatedResourceStatuses[storage]"},
		},
		{
			Reason: "a closed gate drops an allocation", Op: request.UpdateStatus, Release: 31,
			Set:    "status: {allocatedResources: {storage: 1Gi}}",
			Stored: "status: {allocatedResources: null}",
		},
	})
}
