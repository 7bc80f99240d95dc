package pod_test

import "testing"

func TestMergedLabelKeys(t *testing.T) {
	check(t, errorsOf, "1.34", []row{
		{
			"keys need a selector",
			`topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule, matchLabelKeys: [k]}]`,
			"topologySpreadConstraints[0].matchLabelKeys Forbidden",
		},
		{
			"a stored pod has the key once",
			`topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule, matchLabelKeys: [k], labelSelector: {matchLabels: {k: v}}}]`,
			"",
		},
		{
			"a key cannot match and mismatch",
			`affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: z, labelSelector: {}, matchLabelKeys: [k], mismatchLabelKeys: [k]}]}}`,
			"affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution[0].matchLabelKeys[0] Invalid",
		},
	})
}

func TestUnmergedLabelKeys(t *testing.T) {
	check(t, errorsOf, "1.33", []row{
		{
			"once is too often",
			`topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule, matchLabelKeys: [k], labelSelector: {matchLabels: {k: v}}}]`,
			"topologySpreadConstraints[0].matchLabelKeys[0] Invalid",
		},
	})
}
