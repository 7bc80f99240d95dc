package pod_test

import "testing"

func TestDroppedFields(t *testing.T) {
	check(t, droppedOf, "1.31 AllBeta=false", []row{
		{
			"the pod's",
			`hostUsers: false, resourceClaims: [{name: a}], securityContext: {supplementalGroupsPolicy: Merge}`,
			"hostUsers, resourceClaims, securityContext.supplementalGroupsPolicy",
		},
		{"a sidecar becomes an init container", `initContainers: [{restartPolicy: Always}]`, "initContainers[0].restartPolicy"},
		{"another container's policy is kept, and refused", `containers: [{restartPolicy: Never}]`, ""},
		{"a hook's sleep", `containers: [{lifecycle: {preStop: {sleep: {seconds: 1}}}}]`, "containers[0].lifecycle.preStop.sleep"},
		{
			"the default procMount loses nothing",
			`containers: [{securityContext: {procMount: Default}}, {securityContext: {procMount: Unmasked}}]`,
			"containers[1].securityContext.procMount",
		},
		{
			"a source of a projection",
			`volumes: [{name: v, projected: {sources: [{clusterTrustBundle: {}}]}}]`,
			"volumes[0].projected.sources[0].clusterTrustBundle",
		},
	})
}
