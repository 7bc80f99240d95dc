package core_test

import (
	"testing"

	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

func TestServicePorts(t *testing.T) {
	ruletest.Run(t, service, []ruletest.Case{
		{Reason: "a port is needed", Set: `spec: {ports: null}`, Want: []string{"Required spec.ports"}},
		{Reason: "but not without an address", Set: `spec: {ports: null, clusterIP: None}`},
		{
			Reason: "several ports need names",
			Set:    `spec: {ports: [{port: 80, name: a}, {port: 81}]}`,
			Want:   []string{"Required spec.ports[1].name"},
		},
		{
			Reason: "a number is used once for a protocol",
			Set:    `spec: {ports: [{port: 80, name: a}, {port: 80, name: b}]}`,
			Want:   []string{"Duplicate spec.ports[1]"},
		},
		{
			Reason: "a node port needs another type",
			Set:    `spec: {ports: [{port: 80, nodePort: 30080}]}`,
			Want:   []string{"Forbidden spec.ports[0].nodePort"}, Says: `use the type NodePort`,
		},
	})
}
