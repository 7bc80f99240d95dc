package core_test

import (
	"testing"

	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

func TestServiceWarnings(t *testing.T) {
	ruletest.Run(t, service, []ruletest.Case{
		{Reason: "a field is ignored", Set: `spec: {externalName: example.com}`, Want: []string{"server/ignored-field spec.externalName"}},
		{
			Reason: "affinity needs an address",
			Set:    `spec: {clusterIP: None, sessionAffinity: ClientIP}`,
			Want:   []string{"server/ignored-field spec.sessionAffinity"},
		},
		{
			Reason: "external addresses are deprecated", Release: 36,
			Set:  `spec: {externalIPs: [192.0.2.1]}`,
			Want: []string{"server/deprecated-value spec.externalIPs"},
		},
		{
			Reason: "spelling has always mattered here", Release: 31,
			Set:  `spec: {externalIPs: [192.0.2.01]}`,
			Want: []string{"server/ip-spelling spec.externalIPs[0]"},
		},
	})
}
