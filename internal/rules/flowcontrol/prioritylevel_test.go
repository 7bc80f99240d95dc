package flowcontrol_test

import (
	"testing"

	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

const level = `{apiVersion: flowcontrol.apiserver.k8s.io/v1, kind: PriorityLevelConfiguration, metadata: {name: batch},
  spec: {type: Limited, limited: {limitResponse: {type: Queue, queuing: {}}}}}`

func TestPriorityLevel(t *testing.T) {
	ruletest.Run(t, level, []ruletest.Case{
		{
			Reason: "there are defaults",
			Stored: `spec: {limited: {nominalConcurrencyShares: 30, limitResponse: {queuing: {queues: 64, handSize: 8}}}}`,
		},
		{
			Reason: "a hand has at most 60 bits",
			Set:    `spec: {limited: {limitResponse: {queuing: {handSize: 11}}}}`,
			Want:   []string{"Invalid spec.limited.limitResponse.queuing.handSize"},
		},
		{Reason: "one level is exempt", Set: `spec: {type: Exempt, limited: null}`, Want: []string{"Invalid spec.type"}},
		{
			Reason: "another is fixed",
			Set:    `metadata: {name: catch-all}`,
			Want:   []string{"Invalid spec"}, Says: `nominalConcurrencyShares: 5 -> 30`,
		},
		{
			Reason: "an unknown type takes no member", Release: 37,
			Set:  `spec: {type: Other}`,
			Want: []string{"NotSupported spec.type", "Forbidden spec.limited"},
		},
	})
}
