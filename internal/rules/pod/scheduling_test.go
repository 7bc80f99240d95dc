package pod_test

import "testing"

func TestScheduling(t *testing.T) {
	check(t, errorsOf, "1.34", []row{
		{"a gate is listed once", `schedulingGates: [{name: a}, {name: a}]`, "schedulingGates[1] Duplicate"},
		{"Exists takes no value", `tolerations: [{operator: Exists, value: a}]`, "tolerations[0].operator Invalid"},
		{"seconds are for NoExecute", `tolerations: [{key: k, tolerationSeconds: 1}]`, "tolerations[0].effect Invalid"},
		{"Gt needs its gate", `tolerations: [{key: k, operator: Gt, value: "1"}]`, "tolerations[0].operator NotSupported"},
	})
}

func TestComparingTolerations(t *testing.T) {
	check(t, errorsOf, "1.35 TaintTolerationComparisonOperators=true", []row{
		{
			"a number has no leading zero",
			`tolerations: [{key: k, operator: Gt, value: "-1"}, {key: k, operator: Lt, value: "01"}]`,
			"tolerations[1].value Invalid",
		},
	})
}
