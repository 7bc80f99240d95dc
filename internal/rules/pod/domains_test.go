package pod_test

import "testing"

func TestReservedDomains(t *testing.T) {
	check(t, errorsOf, "1.34", []row{
		{
			"a subdomain, in any case",
			`volumes: [{name: v, flexVolume: {driver: d, options: {a.K8s.io/b: c}}}]`,
			"volumes[0].flexVolume.options[a.K8s.io/b] Invalid",
		},
		{"a name that only ends alike", `volumes: [{name: v, flexVolume: {driver: d, options: {ak8s.io/b: c}}}]`, ""},
	})
}
