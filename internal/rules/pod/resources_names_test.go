package pod_test

import "testing"

func TestResourceNames(t *testing.T) {
	check(t, errorsOf, "1.34", []row{
		{"a third party's has a domain", `containers: [{resources: {limits: {gpu: 1}}}]`, "containers[0].resources.limits[gpu] Invalid"},
		{
			"a quota's prefix is taken",
			`containers: [{resources: {limits: {requests.example.com/gpu: 1}}}]`,
			"containers[0].resources.limits[requests.example.com/gpu] Invalid",
		},
		{"a pod has no storage of its own", `resources: {limits: {ephemeral-storage: 1}}`, "resources.limits[ephemeral-storage] NotSupported"},
	})
}
