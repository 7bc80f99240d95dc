package pod_test

import "testing"

func TestSecurity(t *testing.T) {
	check(t, errorsOf, "1.34", []row{
		{"a user has 31 bits", `securityContext: {runAsUser: 2147483647, runAsGroup: 2147483648}`, "securityContext.runAsGroup Invalid"},
		{
			"a privileged container can escalate",
			`containers: [{securityContext: {privileged: true, allowPrivilegeEscalation: false}}]`,
			"containers[0].securityContext Invalid",
		},
		{"Unmasked needs a user namespace", `containers: [{securityContext: {procMount: Unmasked}}]`, "containers[0].securityContext.procMount Invalid"},
		{
			"Localhost needs a profile",
			`securityContext: {appArmorProfile: {type: Localhost}}`,
			"securityContext.appArmorProfile.localhostProfile Required",
		},
		{"MountOption needs its gate", `securityContext: {seLinuxChangePolicy: MountOption}`, "securityContext.seLinuxChangePolicy NotSupported"},
	})
}
