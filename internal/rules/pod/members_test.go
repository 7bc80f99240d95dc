package pod_test

import "testing"

func TestOneOfSeveral(t *testing.T) {
	check(t, errorsOf, "1.34", []row{
		{"the later source is blamed, as the server spells it", `volumes: [{name: v, emptyDir: {}, cephfs: {}}]`, "volumes[0].cephFS Forbidden"},
		{
			"each missing field is named",
			`volumes: [{name: v, azureFile: {}}]`,
			"volumes[0].azureFile.secretName Required, volumes[0].azureFile.shareName Required",
		},
	})
}
