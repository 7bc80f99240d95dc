package pod_test

import "testing"

func TestPodResources(t *testing.T) {
	check(t, errorsOf, "1.34", []row{
		{
			"a sidecar adds to the containers",
			`resources: {requests: {cpu: 1}}, containers: [{resources: {requests: {cpu: 1}}}], initContainers: [{restartPolicy: Always, resources: {requests: {cpu: 1}}}]`,
			"resources.requests[cpu] Invalid",
		},
		{
			"another init container does not",
			`resources: {requests: {cpu: 1}}, containers: [{resources: {requests: {cpu: 1}}}], initContainers: [{resources: {requests: {cpu: 1}}}]`,
			"",
		},
		{"a request may be left out", `resources: {limits: {cpu: 1}}, containers: [{resources: {requests: {cpu: 1}}}]`, ""},
	})
}

func TestEarlyPodResources(t *testing.T) {
	check(t, errorsOf, "1.33 PodLevelResources=true", []row{
		{
			"a request that is left out is 0",
			`resources: {limits: {cpu: 1}}, containers: [{resources: {requests: {cpu: 1}}}]`,
			"resources.requests[cpu] Invalid",
		},
	})
}
