package pod_test

import "testing"

func TestVolumes(t *testing.T) {
	check(t, errorsOf, "1.34", []row{
		{"no source is an emptyDir", `volumes: [{name: v}]`, ""},
		{"a name is used once", `volumes: [{name: v}, {name: v}]`, "volumes[1].name Duplicate"},
		{
			"a volume with a fault cannot be mounted",
			`volumes: [{name: v, hostPath: {}}], containers: [{volumeMounts: [{name: v, mountPath: /v}]}]`,
			"volumes[0].hostPath.path Required, containers[0].volumeMounts[0].name NotFound",
		},
	})
}
