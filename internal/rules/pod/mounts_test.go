package pod_test

import "testing"

func TestMounts(t *testing.T) {
	check(t, errorsOf, "1.37 VolumeBindMountOptions=true", []row{
		{"the volume must exist", `containers: [{volumeMounts: [{name: v, mountPath: /v}]}]`, "containers[0].volumeMounts[0].name NotFound"},
		{
			"a path is used once",
			`volumes: [{name: v}], containers: [{volumeMounts: [{name: v, mountPath: /v}, {name: v, mountPath: /v}]}]`,
			"containers[0].volumeMounts[1].mountPath Invalid",
		},
		{
			"only a claim is a device",
			`volumes: [{name: v}], containers: [{volumeDevices: [{name: v, devicePath: /v}]}]`,
			"containers[0].volumeDevices[0].name Invalid",
		},
		{
			"options are known, and given once",
			`volumes: [{name: v}], containers: [{volumeMounts: [{name: v, mountPath: /v, bindMountOptions: [nodev, ro, nodev]}]}]`,
			"containers[0].volumeMounts[0].bindMountOptions[1] NotSupported, containers[0].volumeMounts[0].bindMountOptions[2] Duplicate",
		},
	})
}

func TestWholeImagesOnly(t *testing.T) {
	check(t, errorsOf, "1.32 ImageVolume=true", []row{
		{
			"no subPath",
			`volumes: [{name: v, image: {reference: i}}], containers: [{volumeMounts: [{name: v, mountPath: /v, subPath: a}]}]`,
			"containers[0].volumeMounts[0].subPath Invalid",
		},
	})
}
