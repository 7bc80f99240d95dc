package core_test

import (
	"testing"

	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

func TestNodePorts(t *testing.T) {
	ruletest.Run(t, service, []ruletest.Case{
		{
			Reason: "ports of one number share one",
			Set:    `spec: {type: NodePort, ports: [{port: 53, name: a}, {port: 53, name: b, protocol: UDP, nodePort: 30053}]}`,
			Stored: `spec: {ports: [{port: 53, name: a, protocol: TCP, targetPort: 53, nodePort: 30053}, {port: 53, name: b, protocol: UDP, targetPort: 53, nodePort: 30053}]}`,
		},
		{
			Reason: "the range depends on the server",
			Set:    `spec: {type: NodePort, ports: [{port: 80, nodePort: 80}]}`,
			Want:   []string{"advice/node-port-range spec.ports[0].nodePort"},
		},
		{Reason: "a server has taken an old one", Op: request.Update, Old: `spec: {type: NodePort, ports: [{port: 80, nodePort: 80}]}`},
		{
			Reason: "no range goes beyond 65535, though a dry run overlooks it",
			Set:    `spec: {type: NodePort, ports: [{port: 80, nodePort: 65536}]}`,
			Want:   []string{"Invalid spec.ports[0].nodePort", "advice/node-port-range spec.ports[0].nodePort"},
		},
		{
			Reason: "the health check needs its own",
			Set:    `spec: {type: LoadBalancer, externalTrafficPolicy: Local, healthCheckNodePort: 30080, ports: [{port: 80, nodePort: 30080}]}`,
			Want:   []string{"Invalid spec.healthCheckNodePort"},
		},
	})
}
