package pod_test

import "testing"

func TestRefusedPods(t *testing.T) {
	check(t, adviceOf, "1.34", []row{
		{"white space around an image", `containers: [{image: " a"}]`, "containers[0].image pod-refused"},
		{"a node before the gates are passed", `nodeName: a, schedulingGates: [{name: g}]`, "nodeName pod-refused"},
		{
			"hostNetwork makes host ports",
			`hostNetwork: true, containers: [{ports: [{containerPort: 80}]}, {ports: [{containerPort: 80}]}]`,
			"containers[1].ports[0].hostPort pod-refused",
		},
		{
			"a limit implies a request",
			`resources: {requests: {cpu: 1}}, containers: [{resources: {limits: {cpu: 2}}}]`,
			"resources.requests[cpu] pod-refused",
		},
	})
}

func TestImageVolumeOfAPod(t *testing.T) {
	check(t, adviceOf, "1.35", []row{
		{"only the pod needs a reference", `volumes: [{name: v, image: {}}]`, "volumes[0].image.reference pod-refused"},
	})
}

func TestBarePod(t *testing.T) {
	check(t, podErrorsOf, "1.34", []row{
		{"what is advice for a template is an error", `containers: [{image: " a"}]`, "containers[0].image Invalid"},
		{"a new pod has no ephemeral containers", `ephemeralContainers: [{name: e, image: e}]`, "ephemeralContainers Forbidden"},
	})
}
