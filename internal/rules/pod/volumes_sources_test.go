package pod_test

import "testing"

func TestSources(t *testing.T) {
	check(t, errorsOf, "1.37 EmptyDirVolumeMode=true", []row{
		{"a mode may be sticky", `volumes: [{name: v, emptyDir: {mode: 1023}}, {name: w, emptyDir: {mode: 1024}}]`, "volumes[1].emptyDir.mode Invalid"},
		{"an image has a reference", `volumes: [{name: v, image: {}}]`, "volumes[0].image.reference Required"},
		{"a host path has a known type", `volumes: [{name: v, hostPath: {path: /a, type: Folder}}]`, "volumes[0].hostPath.type NotSupported"},
		{"a driver is required", `volumes: [{name: v, csi: {}}]`, "volumes[0].csi.driver Required"},
	})
}
