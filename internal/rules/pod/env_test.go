package pod_test

import "testing"

func TestEnv(t *testing.T) {
	check(t, errorsOf, "1.35", []row{
		{"a name may have a space, but no equals sign", `containers: [{env: [{name: 1 a}, {name: a=b}]}]`, "containers[0].env[1].name Invalid"},
		{"a source is needed", `containers: [{env: [{name: A, valueFrom: {}}]}]`, "containers[0].env[0].valueFrom Invalid"},
		{
			"a value excludes one",
			`containers: [{env: [{name: A, value: a, valueFrom: {secretKeyRef: {name: s, key: k}}}]}]`,
			"containers[0].env[0].valueFrom Invalid",
		},
		{"one object an entry", `containers: [{envFrom: [{secretRef: {name: s}, configMapRef: {name: c}}]}]`, "containers[0].envFrom Invalid"},
		{
			"a file lies in an emptyDir",
			`volumes: [{name: v, secret: {secretName: s}}], containers: [{env: [{name: A, valueFrom: {fileKeyRef: {volumeName: v, path: a, key: k}}}]}]`,
			"containers[0].env[0].valueFrom.fileKeyRef.volumeName Invalid",
		},
	})
}

func TestStrictEnvNames(t *testing.T) {
	check(t, errorsOf, "1.31", []row{
		{
			"no digit first",
			`containers: [{env: [{name: 1a}], envFrom: [{prefix: 1a, secretRef: {name: s}}]}]`,
			"containers[0].env[0].name Invalid, containers[0].envFrom[0].prefix Invalid",
		},
	})
}
