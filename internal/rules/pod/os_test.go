package pod_test

import "testing"

func TestOperatingSystems(t *testing.T) {
	check(t, errorsOf, "1.34", []row{
		{"there are two", `os: {name: plan9}`, "os NotSupported"},
		{"Windows has no user numbers", `os: {name: windows}, securityContext: {runAsUser: 1}`, "securityContext.runAsUser Forbidden"},
		{
			"Linux has no Windows options",
			`os: {name: linux}, containers: [{securityContext: {windowsOptions: {}}}]`,
			"containers[0].securityContext.windowsOptions Forbidden",
		},
		{"an account may have a domain", `securityContext: {windowsOptions: {runAsUserName: 'corp\ann'}}`, ""},
		{"but not two", `securityContext: {windowsOptions: {runAsUserName: 'a\b\ann'}}`, "securityContext.windowsOptions.runAsUserName Invalid"},
	})
}
