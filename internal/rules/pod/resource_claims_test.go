package pod_test

import "testing"

func TestResourceClaims(t *testing.T) {
	check(t, errorsOf, "1.34", []row{
		{"a claim has one source", `resourceClaims: [{name: a}]`, "resourceClaims[0] Invalid"},
		{"a use names a claim", `containers: [{resources: {claims: [{name: a}]}}]`, "containers[0].resources.claims[0] NotFound"},
		{
			"the whole overlaps a part",
			`resourceClaims: [{name: a, resourceClaimName: a}], containers: [{resources: {claims: [{name: a, request: r}, {name: a}]}}]`,
			"containers[0].resources.claims[1] Duplicate",
		},
	})
}
