package discovery_test

import (
	"testing"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

const slice = `{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: web}, addressType: IPv4}`

func TestEndpointSlice(t *testing.T) {
	ruletest.Run(t, slice, []ruletest.Case{
		{
			Reason: "a slice has one family",
			Set:    `endpoints: [{addresses: ["2001:db8::1"]}]`,
			Want:   []string{"Invalid endpoints[0].addresses[0]"},
		},
		{
			Reason: "IPv6 is canonical",
			Set:    `addressType: IPv6, endpoints: [{addresses: ["2001:DB8::1"]}]`,
			Want:   []string{"Invalid endpoints[0].addresses[0]"}, Says: `write "2001:db8::1"`,
		},
		{Reason: "though it was not always", Release: 32, Set: `addressType: IPv6, endpoints: [{addresses: ["2001:DB8::1"]}]`},
		{Reason: "names are deprecated", Set: `addressType: FQDN`, Want: []string{"server/deprecated-value addressType"}},
		{
			Reason: "the type cannot change", Op: request.Update,
			Set:  `addressType: IPv6`,
			Want: []string{"Invalid addressType"}, Says: `"IPv4" -> "IPv6"`,
		},
	})
}

func TestEndpointSliceDiff(t *testing.T) {
	ruletest.Diff(t, slice, []ruletest.DiffCase{
		{
			Reason: "the time of the last change is none",
			Live:   `metadata: {annotations: {endpoints.kubernetes.io/last-change-trigger-time: a}}`,
			Want:   admission.NoChange,
		},
	})
}
