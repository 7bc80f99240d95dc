package pod_test

import "testing"

func TestEphemeralVolumes(t *testing.T) {
	check(t, errorsOf, "1.34", []row{
		{"a template is needed", `volumes: [{name: v, ephemeral: {}}]`, "volumes[0].ephemeral.volumeClaimTemplate Required"},
		{
			"it has no name",
			`volumes: [{name: v, ephemeral: {volumeClaimTemplate: {metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}]`,
			"volumes[0].ephemeral.volumeClaimTemplate.metadata.name Forbidden",
		},
	})
}

func TestEphemeralClaimName(t *testing.T) {
	check(t, podErrorsOf, "1.34", []row{
		{
			"the pod's name and the volume's fit in 253",
			`name: <a*251>, volumes: [{name: v, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}, {name: vw, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}]`,
			"volumes[1].name Invalid",
		},
	})
}
