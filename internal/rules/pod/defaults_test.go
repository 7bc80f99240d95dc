package pod_test

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/rules/pod"
)

func defaulted(t *testing.T, cluster, spec string) *corev1.PodSpec {
	t.Helper()
	c, template := read(t, cluster, spec)
	pod.DefaultAndNormalize(&c.Features, template)
	return &template.Spec
}

func TestDefaults(t *testing.T) {
	spec := defaulted(t, "1.34", `serviceAccount: a, volumes: [{name: v}, {name: w, secret: {}}],
		containers: [{resources: {limits: {cpu: "0.0001"}}, livenessProbe: {httpGet: {port: 80}}}]`)
	app := &spec.Containers[0]
	for _, test := range []struct {
		reason    string
		got, want any
	}{
		{"the account's old name fills the new", spec.ServiceAccountName, "a"},
		{"no source is an emptyDir", spec.Volumes[0].EmptyDir != nil, true},
		{"files are readable by all", ptr.Deref(spec.Volumes[1].Secret.DefaultMode, 0), int32(0o644)},
		{"amounts are rounded up", app.Resources.Limits.Cpu().String(), "1m"},
		{"only a pod copies limits to requests", len(app.Resources.Requests), 0},
		{"a probe asks for the root", app.LivenessProbe.HTTPGet.Path, "/"},
	} {
		if test.got != test.want {
			t.Errorf("%s: got %v, want %v", test.reason, test.got, test.want)
		}
	}
}

func TestDefaultPullPolicy(t *testing.T) {
	for _, test := range []struct {
		reason, cluster, image string
		want                   corev1.PullPolicy
	}{
		{"no tag means latest", "1.35", "example.com:5000/app", corev1.PullAlways},
		{"a version", "1.35", "app:1", corev1.PullIfNotPresent},
		{"a digest pins it", "1.35", "app@sha256:" + strings.Repeat("a", 64), corev1.PullIfNotPresent},
		{"a malformed name has no tag", "1.35", "App", corev1.PullIfNotPresent},
		{"the limit is on the path", "1.32 ImageVolume=true", strings.Repeat("z", 247), corev1.PullAlways},
		{"and was on the whole name", "1.31 ImageVolume=true", strings.Repeat("z", 238), corev1.PullIfNotPresent},
	} {
		spec := defaulted(t, test.cluster, `containers: [{image: "`+test.image+`"}], volumes: [{image: {reference: "`+test.image+`"}}]`)
		if container, volume := spec.Containers[0].ImagePullPolicy, spec.Volumes[0].Image.PullPolicy; container != test.want || volume != test.want {
			t.Errorf("%s: got %s for the container and %s for the volume, want %s", test.reason, container, volume, test.want)
		}
	}
}
