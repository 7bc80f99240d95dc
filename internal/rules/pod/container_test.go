package pod_test

import "testing"

func TestContainers(t *testing.T) {
	check(t, errorsOf, "1.34", []row{
		{"a pod needs one", `containers: []`, "containers Required"},
		{"name and image are required", `containers: [{name: "", image: ""}]`, "containers[0].name Required, containers[0].image Required"},
		{"the init container is blamed for a shared name", `containers: [{name: a}], initContainers: [{name: a}]`, "initContainers[0].name Duplicate"},
		{"an init container has no probe", `initContainers: [{startupProbe: {exec: {command: [a]}}}]`, "initContainers[0].startupProbe Forbidden"},
		{"a sidecar may", `initContainers: [{restartPolicy: Always, startupProbe: {exec: {command: [a]}}}]`, ""},
	})
}
