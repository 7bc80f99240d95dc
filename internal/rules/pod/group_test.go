package pod_test

import "testing"

func TestGroups(t *testing.T) {
	check(t, errorsOf, "1.37 AllAlpha=true,AllBeta=true", []row{
		{"a group has a name", `schedulingGroup: {}`, "schedulingGroup.podGroupName Invalid"},
		{
			"priorities run from 1000 to 100000",
			`evictionResponders: [{name: a.io/a, priority: 999}, {name: a.io/b, priority: 1000}, {name: a.io/c, priority: 100000}, {name: a.io/d, priority: 100001}]`,
			"evictionResponders[0].priority Invalid, evictionResponders[3].priority Invalid",
		},
		{"a responder has a domain", `evictionResponders: [{name: a, priority: 1000}]`, "evictionResponders[0].name Invalid"},
		{
			"a group excludes responders",
			`schedulingGroup: {podGroupName: g}, evictionResponders: [{name: a.io/a, priority: 1000}]`,
			"schedulingGroup Forbidden",
		},
	})
}

func TestWorkloadRef(t *testing.T) {
	check(t, errorsOf, "1.35 GenericWorkload=true", []row{
		{"only the workload's name may have dots", `workloadRef: {name: a.b, podGroup: a.b}`, "workloadRef.podGroup Invalid"},
	})
}
