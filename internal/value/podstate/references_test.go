package podstate

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"
)

func TestReferences(t *testing.T) {
	var spec corev1.PodSpec
	if err := yaml.UnmarshalStrict([]byte(`
volumes:
- persistentVolumeClaim: {claimName: a}
- secret: {secretName: b, optional: true, items: [{key: k}]}
- projected: {sources: [{configMap: {name: c}}, {secret: {name: d}}]}
- csi: {nodePublishSecretRef: {name: e}}
- csi: {}
containers: [{env: [{value: x}, {valueFrom: {secretKeyRef: {name: g, key: k}}}]}]
initContainers: [{envFrom: [{configMapRef: {name: f}}]}]
ephemeralContainers: [{envFrom: [{secretRef: {name: h}}]}]
imagePullSecrets: [{name: i}]`), &spec); err != nil {
		t.Fatal(err)
	}
	want := []Reference{
		{Volume, Claim, "a", "spec.volumes[0].persistentVolumeClaim.claimName", nil, false},
		{Volume, Secret, "b", "spec.volumes[1].secret.secretName", []string{"k"}, true},
		{ProjectedVolume, ConfigMap, "c", "spec.volumes[2].projected.sources[0].configMap.name", nil, false},
		{ProjectedVolume, Secret, "d", "spec.volumes[2].projected.sources[1].secret.name", nil, false},
		{VolumeCredentials, Secret, "e", "spec.volumes[3]", nil, false},
		{Env, ConfigMap, "f", "spec.initContainers[0].envFrom[0].configMapRef.name", nil, false},
		{Env, Secret, "g", "spec.containers[0].env[1].valueFrom.secretKeyRef.name", []string{"k"}, false},
		{EphemeralEnv, Secret, "h", "spec.ephemeralContainers[0].envFrom[0].secretRef.name", nil, false},
		{ImagePull, Secret, "i", "spec.imagePullSecrets[0].name", nil, false},
	}
	if diff := cmp.Diff(want, References(&spec)); diff != "" {
		t.Error(diff)
	}
}
