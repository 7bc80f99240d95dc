package pod_test

import "testing"

func TestResources(t *testing.T) {
	check(t, errorsOf, "1.34", []row{
		{
			"a request stays within its limit",
			`containers: [{resources: {requests: {cpu: 2}, limits: {cpu: 1}}}]`,
			"containers[0].resources.requests Invalid",
		},
		{"both are rounded first", `containers: [{resources: {requests: {cpu: "0.0009"}, limits: {cpu: "0.0001"}}}]`, ""},
		{"a device is whole", `containers: [{resources: {limits: {example.com/gpu: 500m}}}]`, "containers[0].resources.limits[example.com/gpu] Invalid"},
		{"huge pages do not stand alone", `containers: [{resources: {limits: {hugepages-2Mi: 2Mi}}}]`, "containers[0].resources Forbidden"},
	})
}
