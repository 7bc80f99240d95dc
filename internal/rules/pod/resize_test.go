package pod_test

import "testing"

func TestResizePolicy(t *testing.T) {
	check(t, errorsOf, "1.36", []row{
		{
			"one for each resource",
			`containers: [{resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}, {resourceName: cpu, restartPolicy: NotRequired}]}]`,
			"containers[0].resizePolicy[1] Duplicate",
		},
		{"a sidecar can restart", `initContainers: [{restartPolicy: Always, resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}]`, ""},
		{
			"another init container cannot",
			`initContainers: [{resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}]`,
			"initContainers[0].resizePolicy[0].restartPolicy Invalid",
		},
	})
}
