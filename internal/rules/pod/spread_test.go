package pod_test

import "testing"

func TestSpread(t *testing.T) {
	check(t, errorsOf, "1.34", []row{
		{
			"the earlier of two alike is blamed",
			`topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule}, {maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule}]`,
			"topologySpreadConstraints[0].{topologyKey, whenUnsatisfiable} Duplicate",
		},
		{
			"minDomains is for a hard constraint",
			`topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: ScheduleAnyway, minDomains: 1}]`,
			"topologySpreadConstraints[0].minDomains Invalid",
		},
	})
}
