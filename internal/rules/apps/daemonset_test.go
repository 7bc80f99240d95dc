package apps_test

import (
	"strings"
	"testing"

	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

var daemonSet = strings.Replace(deployment, "Deployment", "DaemonSet", 1)

func TestDaemonSet(t *testing.T) {
	ruletest.Run(t, daemonSet, []ruletest.Case{
		{Reason: "one node at a time by default", Stored: "spec: {updateStrategy: {rollingUpdate: {maxUnavailable: 1, maxSurge: 0}}}"},
		{
			Reason: "a surge meets that default",
			Set:    "spec: {updateStrategy: {rollingUpdate: {maxSurge: 1}}}",
			Want:   []string{"Invalid spec.updateStrategy.rollingUpdate.maxSurge"},
			Says:   "defaults to 1",
		},
		{Reason: "OnDelete ignores the settings", Set: "spec: {updateStrategy: {type: OnDelete, rollingUpdate: {maxSurge: -1}}}"},
		{Reason: "no negative count", Op: request.UpdateStatus, Set: "status: {numberReady: -1}", Want: []string{"Invalid status.numberReady"}},
	})
}
