package pod_test

import "testing"

func TestFilePaths(t *testing.T) {
	check(t, errorsOf, "1.37 AtomicWriteVolumeUserFields=true", []row{
		{"dots inside a name are harmless", `volumes: [{name: v, secret: {secretName: s, items: [{key: k, path: a..b}]}}]`, ""},
		{
			"a path stays in its volume",
			`volumes: [{name: v, secret: {secretName: s, items: [{key: k, path: a/../b}]}}]`,
			"volumes[0].secret.items[0].path Invalid",
		},
		{
			"a mode is at most 0777",
			`volumes: [{name: v, secret: {secretName: s, defaultMode: 511, items: [{key: k, path: a, mode: 512}]}}]`,
			"volumes[0].secret.items[0].mode Invalid",
		},
		{
			"an owner is not negative",
			`volumes: [{name: v, secret: {secretName: s, defaultUser: 0, items: [{key: k, path: a, user: -1}]}}]`,
			"volumes[0].secret.items[0].user Invalid",
		},
	})
}
