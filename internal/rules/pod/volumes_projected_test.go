package pod_test

import "testing"

func TestProjections(t *testing.T) {
	check(t, errorsOf, "1.34", []row{
		{
			"a token lives ten minutes",
			`volumes: [{name: v, projected: {sources: [{serviceAccountToken: {path: a, expirationSeconds: 599}}, {serviceAccountToken: {path: b, expirationSeconds: 600}}]}}]`,
			"volumes[0].projected.sources[0].serviceAccountToken.expirationSeconds Invalid",
		},
		{
			"one source an entry",
			`volumes: [{name: v, projected: {sources: [{secret: {name: s}, configMap: {name: c}}]}}]`,
			"volumes[0].projected.sources[0] Forbidden",
		},
		{
			"a file is written once",
			`volumes: [{name: v, projected: {sources: [{secret: {name: s, items: [{key: k, path: a}]}}, {configMap: {name: c, items: [{key: k, path: a}]}}]}}]`,
			"volumes[0].projected Invalid",
		},
	})
}
