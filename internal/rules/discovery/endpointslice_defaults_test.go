package discovery_test

import (
	"testing"

	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

func TestEndpointSliceDefaults(t *testing.T) {
	ruletest.Run(t, slice, []ruletest.Case{
		{Reason: "a port has a name and a protocol", Set: `ports: [{}]`, Stored: `ports: [{name: "", protocol: TCP}]`},
		{
			Reason: "a closed gate drops its hints", Release: 33,
			Set:  `endpoints: [{addresses: [10.1.2.3], hints: {forNodes: [{name: a}]}}]`,
			Want: []string{"advice/dropped-field endpoints[0].hints.forNodes"},
		},
		{
			Reason: "topology cannot be written",
			Set:    `endpoints: [{addresses: [10.1.2.3], deprecatedTopology: {a: b}}]`,
			Stored: `endpoints: [{addresses: [10.1.2.3], conditions: {}}]`,
		},
	})
}
