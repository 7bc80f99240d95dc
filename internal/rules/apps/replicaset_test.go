package apps_test

import (
	"strings"
	"testing"

	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

var replicaSet = strings.Replace(deployment, "Deployment", "ReplicaSet", 1)

func TestReplicaSet(t *testing.T) {
	ruletest.Run(t, replicaSet, []ruletest.Case{
		{Reason: "one pod by default", Stored: "spec: {replicas: 1}"},
		{Reason: "no negative count", Set: "spec: {replicas: -1}", Want: []string{"Invalid spec.replicas"}},
		{
			Reason: "the template may change", Op: request.Update,
			Set:    "spec: {template: {metadata: {labels: {tier: front}}}}",
			Stored: "metadata: {generation: 1}",
		},
		{
			Reason: "counts are parts of all", Op: request.UpdateStatus,
			Set:  "status: {replicas: 1, fullyLabeledReplicas: 2}",
			Want: []string{"Invalid status.fullyLabeledReplicas"},
		},
	})
}
