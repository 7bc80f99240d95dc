package simulator_test

import (
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kuberules/kuberules/fakeclient/ctrlfake"
)

// A workload with a generation and a dnsPolicy seems to come from a cluster, and reaches its controller unchecked.
func TestInvalidWorkloadsThatSeemToBeStored(t *testing.T) {
	const (
		metadata = `metadata: {name: a, namespace: shop, generation: 1}`
		selector = `selector: {matchLabels: {app: a}}`
		template = `template: {metadata: {labels: {app: a}}, spec: {dnsPolicy: ClusterFirst, containers: [{name: a, image: a}]}}`
	)
	with := func(spec ...string) string { return "{" + metadata + ", spec: {" + strings.Join(spec, ", ") + "}}" }
	for _, test := range []struct {
		reason string
		obj    client.Object
		stuck  string
	}{
		{"no selector", parse[appsv1.Deployment](with(template)), "it has no selector"},
		{"negative replicas", parse[appsv1.ReplicaSet](with("replicas: -1", selector, template)), ""},
		{"a negative history limit", parse[appsv1.Deployment](with("paused: true", "revisionHistoryLimit: -1", selector, template)), "it is paused"},
		{"a negative parallelism", parse[batchv1.Job](with("parallelism: -1", selector, template)), "0 of 1 pods"},
		{"a negative limit of Jobs", parse[batchv1.CronJob](with("schedule: '@daily'", "failedJobsHistoryLimit: -1", "jobTemplate: {spec: {"+template+"}}")), ""},
		{"a schedule that is only a zone", parse[batchv1.CronJob](with("schedule: TZ=UTC", "jobTemplate: {spec: {"+template+"}}")), "its schedule cannot be read"},
	} {
		t.Run(test.reason, func(t *testing.T) {
			w := simulate(ctrlfake.NewClientBuilder(nil).WithObjects(test.obj).Build())
			w.settle(t)
			if pods := w.pods(t); len(pods) > 0 {
				t.Errorf("it has got %d pods", len(pods))
			}
			if stuck := w.sim.Stuck(); test.stuck != "" && (len(stuck) != 1 || !strings.Contains(stuck[0].Reason, test.stuck)) {
				t.Errorf("got %v, want a reason with %q", stuck, test.stuck)
			}
		})
	}
}
