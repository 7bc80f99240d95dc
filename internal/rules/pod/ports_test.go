package pod_test

import "testing"

func TestPorts(t *testing.T) {
	check(t, errorsOf, "1.34", []row{
		{
			"a number is required, and has 16 bits",
			`containers: [{ports: [{}, {containerPort: 65535}, {containerPort: 65536}]}]`,
			"containers[0].ports[0].containerPort Required, containers[0].ports[2].containerPort Invalid",
		},
		{
			"a name is used once",
			`containers: [{ports: [{name: a, containerPort: 1}, {name: a, containerPort: 2}]}]`,
			"containers[0].ports[1].name Duplicate",
		},
		{
			"so is a port of the node",
			`containers: [{ports: [{containerPort: 1, hostPort: 1}]}, {ports: [{containerPort: 2, hostPort: 1}]}]`,
			"containers[1].ports[0].hostPort Duplicate",
		},
		{
			"an init container has finished by then",
			`containers: [{ports: [{containerPort: 1, hostPort: 1}]}], initContainers: [{ports: [{containerPort: 2, hostPort: 1}]}]`,
			"",
		},
	})
}
