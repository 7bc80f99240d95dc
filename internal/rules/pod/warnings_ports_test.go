package pod_test

import "testing"

func TestPortWarnings(t *testing.T) {
	check(t, warningsOf, "1.34", []row{
		{"one port twice", `containers: [{ports: [{containerPort: 80}, {containerPort: 80}]}]`, "containers[0].ports[1] overlapping-ports"},
		{"not in two protocols", `containers: [{ports: [{containerPort: 80}, {containerPort: 80, protocol: UDP}]}]`, ""},
		{
			"one name in two containers",
			`containers: [{ports: [{name: a, containerPort: 80}]}, {ports: [{name: a, containerPort: 81}]}]`,
			"containers[1].ports[0] shared-port-name",
		},
	})
}
