package core_test

import (
	"testing"

	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

func TestServiceAddresses(t *testing.T) {
	ruletest.Run(t, service, []ruletest.Case{
		{
			Reason: "the address is left to the server",
			Stored: `spec: {clusterIP: null, clusterIPs: null, ipFamilies: [IPv4], ipFamilyPolicy: SingleStack}`,
		},
		{Reason: "any range may be the cluster's", Set: `spec: {clusterIP: 172.20.0.10}`, Stored: `spec: {clusterIPs: [172.20.0.10]}`},
		{Reason: "but for loopback", Set: `spec: {clusterIP: 127.0.0.1}`, Want: []string{"Invalid spec.clusterIPs"}},
		{
			Reason: "there is one family",
			Set:    `spec: {ipFamilyPolicy: RequireDualStack}`,
			Want:   []string{"Invalid spec.ipFamilyPolicy"}, Says: `IPv4 addresses only`,
		},
		{
			Reason: "which does not bind a Service without an address and pods",
			Set:    `spec: {clusterIP: None, selector: null}`,
			Stored: `spec: {ipFamilies: [IPv4, IPv6]}`,
		},
		{
			Reason: "a fault here hides all others",
			Set:    `metadata: {name: Web}, spec: {ipFamilies: [IPv5]}`,
			Want:   []string{"NotSupported spec.ipFamilies[0]"},
		},
	})
}
