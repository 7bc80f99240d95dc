package networking_test

import (
	"testing"

	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

func TestNetworkPolicy(t *testing.T) {
	ruletest.Run(t, `{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: web}}`, []ruletest.Case{
		{Reason: "the types follow the rules", Set: `spec: {egress: [{}]}`, Stored: `spec: {policyTypes: [Ingress, Egress]}`},
		{Reason: "a peer says who it is", Set: `spec: {ingress: [{from: [{}]}]}`, Want: []string{"Required spec.ingress[0].from[0]"}},
		{
			Reason: "a range of ports ascends",
			Set:    `spec: {egress: [{ports: [{port: 53, endPort: 52}]}]}`,
			Want:   []string{"Invalid spec.egress[0].ports[0].endPort"}, Says: `from 53 to 65535`,
		},
		{
			Reason: "an exception is inside its block",
			Set:    `spec: {egress: [{to: [{ipBlock: {cidr: 10.0.0.0/8, except: [11.0.0.0/16]}}]}]}`,
			Want:   []string{"Invalid spec.egress[0].to[0].ipBlock.except[0]"},
		},
		{
			Reason: "an update keeps what is refused today", Release: 37, Op: request.Update, Old: `spec: {egress: [{to: [{ipBlock: {cidr: 10.0.0.1/8}}]}]}`,
			Want: []string{"server/ip-spelling spec.egress[0].to[0].ipBlock.cidr"},
		},
	})
}
