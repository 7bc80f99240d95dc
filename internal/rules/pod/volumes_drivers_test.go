package pod_test

import "testing"

func TestDrivers(t *testing.T) {
	check(t, errorsOf, "1.34", []row{
		{"the server misnames this source", `volumes: [{name: v, gcePersistentDisk: {}}]`, "volumes[0].persistentDisk.pdName Required"},
		{"an export is absolute", `volumes: [{name: v, nfs: {server: s, path: a}}]`, "volumes[0].nfs.path Invalid"},
		{
			"a LUN has 8 bits",
			`volumes: [{name: v, fc: {targetWWNs: [a], lun: 255}}, {name: w, fc: {targetWWNs: [a], lun: 256}}]`,
			"volumes[1].fc.lun Invalid",
		},
		{"an iSCSI name has a date", `volumes: [{name: v, iscsi: {targetPortal: p, iqn: "iqn.example:a"}}]`, "volumes[0].iscsi.iqn Invalid"},
	})
}
