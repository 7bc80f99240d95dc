package pod_test

import "testing"

func TestDownwardAPI(t *testing.T) {
	check(t, errorsOf, "1.34", []row{
		{"one label", `containers: [{env: [{name: A, valueFrom: {fieldRef: {fieldPath: "metadata.labels['a']"}}}]}]`, ""},
		{
			"all labels fit only in a file",
			`containers: [{env: [{name: A, valueFrom: {fieldRef: {fieldPath: metadata.labels}}}]}]`,
			"containers[0].env[0].valueFrom.fieldRef.fieldPath NotSupported",
		},
		{
			"a processor has no megabytes",
			`containers: [{env: [{name: A, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1Mi}}}]}]`,
			"containers[0].env[0].valueFrom.resourceFieldRef.divisor Invalid",
		},
		{
			"a file names its container",
			`volumes: [{name: v, downwardAPI: {items: [{path: a, resourceFieldRef: {resource: limits.cpu}}]}}]`,
			"volumes[0].downwardAPI.resourceFieldRef.containerName Required",
		},
	})
}
