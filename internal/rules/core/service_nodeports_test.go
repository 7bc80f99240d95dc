package core_test

import (
	"testing"

	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

func TestNodePorts(t *testing.T) {
	const withHealthCheck = `spec: {type: LoadBalancer, externalTrafficPolicy: Local, healthCheckNodePort: 30090, ports: [{port: 80, nodePort: 30080}]}`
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
		{
			Reason: "a port cannot take the health check's", Op: request.Update, Old: withHealthCheck,
			Set:  `spec: {ports: [{port: 80, nodePort: 30090}]}`,
			Want: []string{"Invalid spec.ports[0].nodePort"},
		},
		{
			Reason: "not even in the update that ends the health check", Op: request.Update, Old: withHealthCheck,
			Set:  `spec: {externalTrafficPolicy: Cluster, healthCheckNodePort: 0, ports: [{port: 80, nodePort: 30090}]}`,
			Want: []string{"Invalid spec.ports[0].nodePort"},
		},
		{Reason: "but it can take a free one", Op: request.Update, Old: withHealthCheck, Set: `spec: {ports: [{port: 80, nodePort: 30081}]}`},
		{
			Reason: "a new health check cannot take the one that a port gives up", Op: request.Update,
			Old:  `spec: {type: LoadBalancer, ports: [{port: 80, nodePort: 30080}]}`,
			Set:  `spec: {externalTrafficPolicy: Local, healthCheckNodePort: 30080, ports: [{port: 80, nodePort: 30081}]}`,
			Want: []string{"Invalid spec.healthCheckNodePort"},
		},
	})
}
