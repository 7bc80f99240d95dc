package pod_test

import "testing"

func TestRestartRules(t *testing.T) {
	check(t, errorsOf, "1.35", []row{
		{
			"rules need a policy",
			`containers: [{restartPolicyRules: [{action: Restart, exitCodes: {operator: In}}]}]`,
			"containers[0].restartPolicy Required",
		},
		{
			"a sidecar has none",
			`initContainers: [{restartPolicy: Always, restartPolicyRules: [{action: Restart, exitCodes: {operator: In}}]}]`,
			"initContainers[0].restartPolicyRules Forbidden",
		},
		{
			"255 codes fit",
			`containers: [{restartPolicy: Never, restartPolicyRules: [{action: Restart, exitCodes: {operator: In, values: [<1,*255>]}}]}]`,
			"",
		},
		{
			"256 do not",
			`containers: [{restartPolicy: Never, restartPolicyRules: [{action: Restart, exitCodes: {operator: In, values: [<1,*256>]}}]}]`,
			"containers[0].restartPolicyRules[0].exitCodes.values TooLong",
		},
	})
}

func TestLaterRestartRules(t *testing.T) {
	check(t, errorsOf, "1.36", []row{
		{"a sidecar may have rules", `initContainers: [{restartPolicy: Always, restartPolicyRules: [{action: Restart, exitCodes: {operator: In}}]}]`, ""},
		{"20 fit", `containers: [{restartPolicy: Never, restartPolicyRules: [<{action: Restart, exitCodes: {operator: In}},*20>]}]`, ""},
		{
			"21 are too many",
			`containers: [{restartPolicy: Never, restartPolicyRules: [<{action: Restart, exitCodes: {operator: In}},*21>]}]`,
			"containers[0].restartPolicyRules TooMany",
		},
	})
}

func TestSidecarsOnly(t *testing.T) {
	check(t, errorsOf, "1.33", []row{
		{
			"no other policy",
			`containers: [{restartPolicy: Always}], initContainers: [{restartPolicy: Never}]`,
			"initContainers[0].restartPolicy NotSupported, containers[0].restartPolicy Forbidden",
		},
	})
}
