package pod_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/rules/pod"
)

// behindImages has faults, one in a field above the floor, that move up when its images go.
const behindImages = `volumes: [{name: a, image: {}}, {name: v}, {name: b, image: {}},
	{name: w, projected: {sources: [{podCertificate: {signerName: example.com/s, keyType: ED25519, keyPath: k, userAnnotations: {plain: a}}}]}}],
	containers: [{volumeMounts: [{name: a, mountPath: /a}, {name: v}]}]`

const withoutImages = "1.35 ImageVolume=false,PodCertificateRequest=true"

func TestIndexesAfterDroppedVolumes(t *testing.T) {
	for objectPaths, want := range map[bool][]string{
		false: {"volumes[1].projected.sources[0].podCertificate.userAnnotations Invalid", "containers[0].volumeMounts[0].mountPath Required"},
		true:  {"volumes[3].projected.sources[0].podCertificate.userAnnotations[plain] Invalid", "containers[0].volumeMounts[1].mountPath Required"},
	} {
		c, template := read(t, withoutImages, behindImages)
		c.ObjectPaths = objectPaths
		pod.Prepare(c, nil, template, nil)
		if diff := cmp.Diff(want, errorsOf(c, template)); diff != "" {
			t.Errorf("with ObjectPaths %t (-want +got):\n%s", objectPaths, diff)
		}
	}
}

func TestAsPreparedChangesNothing(t *testing.T) {
	c, template := read(t, withoutImages, behindImages)
	sent, sentNewer, judged := template.DeepCopy(), slices.Collect(maps.Keys(c.Newer)), 0
	pod.AsPrepared(c, nil, template, nil, func(prepared *corev1.PodTemplateSpec) { judged = len(prepared.Spec.Volumes) })
	if judged != 2 {
		t.Errorf("%d volumes were judged, want 2", judged)
	}
	if diff := cmp.Diff(sent, template) + cmp.Diff(sentNewer, slices.Collect(maps.Keys(c.Newer))); diff != "" || len(c.Gaps) > 0 {
		t.Errorf("%d gaps are left, and (-sent +now):\n%s", len(c.Gaps), diff)
	}
}

func TestNewerFieldsGoWithTheirHolder(t *testing.T) {
	c, template := read(t, "1.35", behindImages)
	if pod.Prepare(c, nil, template, nil); len(c.Newer) > 0 {
		t.Errorf("%v outlive the certificate", c.Newer.Under(""))
	}
}
