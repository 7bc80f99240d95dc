package pod_test

import "testing"

func TestAnnotations(t *testing.T) {
	check(t, errorsOf, "1.34", []row{
		{
			"a cost has no plus",
			`annotations: {controller.kubernetes.io/pod-deletion-cost: "+1"}`,
			"annotations[controller.kubernetes.io/pod-deletion-cost] Invalid",
		},
		{"but may be negative", `annotations: {controller.kubernetes.io/pod-deletion-cost: "-1"}`, ""},
		{"a mirror pod has a node", `annotations: {kubernetes.io/config.mirror: a}`, "annotations[kubernetes.io/config.mirror] Invalid"},
		{
			"AppArmor names a container",
			`annotations: {container.apparmor.security.beta.kubernetes.io/ghost: unconfined}`,
			"annotations[container.apparmor.security.beta.kubernetes.io/ghost] Invalid",
		},
	})
}

func TestDeletionCostWithoutItsGate(t *testing.T) {
	check(t, errorsOf, "1.34 PodDeletionCost=false", []row{
		{"any text passes", `annotations: {controller.kubernetes.io/pod-deletion-cost: a}`, ""},
	})
}
