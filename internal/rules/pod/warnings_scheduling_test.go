package pod_test

import "testing"

func TestSchedulingWarnings(t *testing.T) {
	check(t, warningsOf, "1.34", []row{
		{"a label with a successor", `nodeSelector: {beta.kubernetes.io/os: linux}`, "nodeSelector[beta.kubernetes.io/os] deprecated-node-label"},
		{
			"two without",
			`nodeSelector: {app.kubernetes.io/created-by: a, scheduler.alpha.kubernetes.io/preferAvoidPods: a}`,
			"nodeSelector[app.kubernetes.io/created-by] deprecated-node-label, nodeSelector[scheduler.alpha.kubernetes.io/preferAvoidPods] deprecated-node-label",
		},
		{
			"no selector counts no pod",
			`topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule}]`,
			"topologySpreadConstraints[0].labelSelector null-selector",
		},
	})
}
