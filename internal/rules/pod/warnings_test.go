package pod_test

import "testing"

func TestWarnings(t *testing.T) {
	check(t, warningsOf, "1.34", []row{
		{"a variable set twice", `containers: [{env: [{name: A}, {name: A}]}]`, "containers[0].env[1] hidden-env"},
		{"unless it builds on itself", `containers: [{env: [{name: A}, {name: A, value: "$(A):b"}]}]`, ""},
		{"m is not M", `containers: [{resources: {limits: {memory: 100m}}}]`, "containers[0].resources.limits[memory] fractional-bytes"},
		{"a pull secret without a name", `imagePullSecrets: [{}]`, "imagePullSecrets[0].name pull-secret-name"},
	})
}
