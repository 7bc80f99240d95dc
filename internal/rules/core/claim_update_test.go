package core_test

import (
	"testing"

	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

func TestClaimUpdate(t *testing.T) {
	ruletest.Run(t, volumeClaim, []ruletest.Case{
		{Reason: "a bound claim grows", Op: request.Update, Old: "status: {phase: Bound}", Set: "spec: {resources: {requests: {storage: 3Gi}}}"},
		{
			Reason: "a waiting one does not", Op: request.Update,
			Set:  "spec: {resources: {requests: {storage: 3Gi}}}",
			Want: []string{"Forbidden spec"},
			Says: `spec.resources.requests[storage]: "2Gi" -> "3Gi"`,
		},
		{
			Reason: "it shrinks down to its volume", Op: request.Update,
			Old: "status: {phase: Bound, capacity: {storage: 1Gi}}",
			Set: "spec: {resources: {requests: {storage: 1.5Gi}}}",
		},
		{
			Reason: "but not before 1.32", Op: request.Update, Release: 31,
			Old:  "status: {phase: Bound, capacity: {storage: 1Gi}}",
			Set:  "spec: {resources: {requests: {storage: 1.5Gi}}}",
			Want: []string{"Forbidden spec.resources.requests[storage]"},
			Says: "from 2Gi to 1536Mi",
		},
		{Reason: "a missing class can be given", Op: request.Update, Set: "spec: {storageClassName: fast}"},
		{
			Reason: "the mode is at its own path", Op: request.Update,
			Set:  "spec: {volumeMode: Block}",
			Want: []string{"Forbidden spec", "Invalid spec.volumeMode"},
			Says: `from "Filesystem" to "Block"`,
		},
	})
}
