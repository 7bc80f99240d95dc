package core_test

import (
	"testing"

	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

func TestBalancerFields(t *testing.T) {
	ruletest.Run(t, service, []ruletest.Case{
		{
			Reason: "ranges need a balancer",
			Set:    `spec: {loadBalancerSourceRanges: [10.0.0.0/8]}`,
			Want:   []string{"Forbidden spec.loadBalancerSourceRanges"},
		},
		{
			Reason: "a range needs a mask",
			Set:    `spec: {type: LoadBalancer, loadBalancerSourceRanges: [10.0.0.1]}`,
			Want:   []string{"Invalid spec.loadBalancerSourceRanges[0]"},
		},
		{
			Reason: "and later ends with it", Release: 36,
			Set:  `spec: {type: LoadBalancer, loadBalancerSourceRanges: [10.0.0.1/8]}`,
			Want: []string{"Invalid spec.loadBalancerSourceRanges[0]"}, Says: `write "10.0.0.0/8"`,
		},
	})
}
