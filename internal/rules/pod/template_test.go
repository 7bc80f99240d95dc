package pod_test

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberules/kuberules/internal/rules/pod"
)

func TestHosts(t *testing.T) {
	const mount = `containers: [{volumeMounts: [{name: data, mountPath: /data}]}]`
	claims := []corev1.PersistentVolumeClaim{{ObjectMeta: metav1.ObjectMeta{Name: "data"}}}
	for _, test := range []struct {
		reason               string
		host                 pod.Host
		spec, errors, advice string
	}{
		{"a claim stands for a volume", pod.Host{Claims: claims}, mount, "", ""},
		{"and counts among them", pod.Host{Claims: claims}, `volumes: [{name: V}]`, "volumes[1].name Invalid", ""},
		{"an overwritten host name is not checked", pod.Host{OwnIdentity: true}, `hostname: A`, "", ""},
		{"an unchecked spec gets advice", pod.Host{SpecUnchecked: true}, mount, "", "containers[0].volumeMounts[0].name pod-refused"},
		{"a pod gets errors, and no advice on its pods", pod.Host{Bare: true}, `containers: [{image: " a"}]`, "containers[0].image Invalid", ""},
		{
			"a label of the controller's is merged too", pod.Host{AddedLabels: []string{"k"}},
			`topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule, matchLabelKeys: [k], labelSelector: {matchLabels: {k: v}}}]`,
			"", "topologySpreadConstraints[0].matchLabelKeys[0] pod-refused",
		},
	} {
		c, template := read(t, "1.34", test.spec)
		pod.Validate(c, nil, test.host, template, nil)
		pod.Advise(c, nil, test.host, template)
		if errors, advice := strings.Join(errorsIn(c), ", "), strings.Join(warningsIn(c), ", "); errors != test.errors || advice != test.advice {
			t.Errorf("%s: got %q and %q, want %q and %q", test.reason, errors, advice, test.errors, test.advice)
		}
	}
}
