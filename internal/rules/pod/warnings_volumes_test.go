package pod_test

import "testing"

func TestVolumeWarnings(t *testing.T) {
	check(t, warningsOf, "1.34", []row{
		{"a retired source", `volumes: [{name: v, gitRepo: {repository: r}}]`, "volumes[0].gitRepo deprecated-volume"},
		{
			"a file where a directory must be",
			`volumes: [{name: v, secret: {items: [{path: a}, {path: a-b}, {path: a/b}]}}]`,
			"volumes[0] overlapping-paths",
		},
	})
}

func TestEarlyVolumeWarnings(t *testing.T) {
	check(t, warningsOf, "1.31", []row{
		{"files may overlap", `volumes: [{name: v, secret: {items: [{path: a}, {path: a/b}]}}]`, ""},
	})
}
