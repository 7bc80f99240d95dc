package statefulset_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/testing/recorded"
	"github.com/kuberules/kuberules/statefulset"
)

func TestPodFromAPI(t *testing.T) {
	tests := []struct {
		reason, pod string
		want        statefulset.Pod
	}{
		{
			"a ready pod that terminates",
			`{"metadata": {"name": "web-0", "labels": {"controller-revision-hash": "new"}, "deletionTimestamp": "2030-01-02T00:00:00Z"},
			"status": {"phase": "Running", "conditions": [
				{"type": "Initialized", "status": "True", "lastTransitionTime": "2029-01-01T00:00:00Z"},
				{"type": "Ready", "status": "True", "lastTransitionTime": "2030-01-01T00:00:00Z"}]}}`,
			statefulset.Pod{Name: "web-0", Revision: "new", Phase: corev1.PodRunning, Ready: true, Terminating: true, ReadySince: now},
		},
		{
			"the time at which a pod stopped being ready is of no use",
			`{"status": {"conditions": [{"type": "Ready", "status": "Unknown", "lastTransitionTime": "2030-01-01T00:00:00Z"}]}}`,
			statefulset.Pod{},
		},
		{"no conditions", `{"status": {"phase": "Pending"}}`, statefulset.Pod{Phase: corev1.PodPending}},
	}
	for _, test := range tests {
		got := statefulset.PodFromAPI(recorded.Decode[corev1.Pod](t, []byte(test.pod)))
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", test.reason, diff)
		}
	}
	if got := statefulset.PodFromAPI(nil); got != (statefulset.Pod{}) {
		t.Errorf("nil gave %+v", got)
	}
}

// The recordings hold neither namespaces, UIDs, finalizers nor containers.
func TestPodForCopiesTheRest(t *testing.T) {
	set := web(t, `template: {metadata: {name: ignored, namespace: ignored, finalizers: [example.com/hold], labels: {app: web}},
		spec: {containers: [{name: main, image: app}]}}`)
	set.Namespace, set.UID = "prod", "1234"
	before := set.DeepCopy()

	pod := must(set.PodFor(0, "new"))
	got := []string{pod.Name, pod.Namespace, string(pod.OwnerReferences[0].UID), pod.Finalizers[0], pod.Spec.Containers[0].Image}
	if diff := cmp.Diff([]string{"web-0", "prod", "1234", "example.com/hold", "app"}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	pod.Labels["app"], pod.Finalizers[0], pod.Spec.Containers[0].Image = "", "", ""
	if diff := cmp.Diff(before, set); diff != "" {
		t.Errorf("changing the pod changed the set:\n%s", diff)
	}
}
