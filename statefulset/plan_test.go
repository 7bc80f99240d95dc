package statefulset_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberules/kuberules/cluster"
	"github.com/kuberules/kuberules/statefulset"
)

const parallel = "podManagementPolicy: Parallel, "

func TestRecreateNeedsItsGate(t *testing.T) {
	set := web(t, "updateStrategy: {type: Recreate}")
	for _, option := range []statefulset.Option{nil, statefulset.For(cluster.MustParse("1.37"))} {
		if _, err := statefulset.Plan(set, nil, now, option); err == nil || !strings.Contains(err.Error(), "StatefulSetRecreateStrategy") {
			t.Errorf("got the error %v", err)
		}
	}
}

func TestPlan(t *testing.T) {
	tests := []struct{ reason, spec, pods, want, why string }{
		{"an undefaulted set has one pod", "", "", "+web-0:new", "has no pod"},
		{"the reference's OrderedReady: pod-0, then pod-1", "replicas: 3", "web-0:new", "+web-1:new", "has no pod"},
		{"it waits for each", "replicas: 3", "web-0:new:unready", "wait web-0", "not running and ready"},
		{"it scales down in reverse", "replicas: 1", "web-0:new web-1:new web-2:new", "-web-2", "outside the set's range"},
		{"the reference's Parallel: all at once", parallel + "replicas: 2", "", "+web-0:new +web-1:new", "has no pod"},
		{"also when scaling down", parallel + "replicas: 0", "web-0:new web-1:new", "-web-1 -web-0", "outside"},
		{"ordinals are numbers, not text", "replicas: 0", "web-9:new web-10:new", "-web-10", "outside"},
		{"a leading zero does not make a pod foreign", "", "web-0:new web-01:old", "-web-01", "outside"},
		{"nor can the controller take it off", "", "web-00:new", "wait web-00", "leading zero"},
		{"the pod with the right name counts first", "replicas: 2", "web-00:new web-0:new", "+web-1:new", "no pod"},
		{"and then the other is to blame", "", "web-00:new web-0:new", "wait web-00", "leading zero"},
		{"foreign pods are ignored", "", "web-0:new web-1-0:old db-1:old web:old db-1:old", "settled", ""},
		{"a finished pod is deleted", "", "web-0:new:Failed", "-web-0", "failed or succeeded"},
		{"only once, though outdated too", parallel + "updateStrategy: {rollingUpdate: {maxUnavailable: 2}}", "web-0:old:Failed", "-web-0", "failed"},
		{"an outdated pod is deleted", "", "web-0:old", "-web-0", "update revision"},
		{"a partition settles with old pods", "updateStrategy: {rollingUpdate: {partition: 1}}", "web-0:old", "settled", ""},
		{"so does OnDelete", "updateStrategy: {type: OnDelete}", "web-0:old", "settled", ""},
		{"a young pod is waited for", "minReadySeconds: 1", "web-0:new:young", "wait web-0", "minReadySeconds"},
		{"a terminating surplus pod too", parallel + "replicas: 0", "web-0:new:terminating", "wait web-0", "terminating"},
		{"the lower surplus pod is the one in the way", "replicas: 0", "web-0:new:unready web-1:new:unready", "wait web-0", "not running"},
		{"a broken old pod blocks the fix", "", "web-0:old:unready", "wait web-0", "delete it"},
		{"the most replicas", "replicas: 2147483647", "web-0:new web-2147483647:new", "+web-1:new", "has no pod"},
		{"the highest ordinal", "ordinals: {start: 2147483647}", "", "+web-2147483647:new", "has no pod"},
	}
	for _, test := range tests {
		step := must(statefulset.Plan(web(t, test.spec), podsOf(test.pods), now))
		why := step.Wait.Reason
		if len(step.Actions) > 0 {
			why = step.Actions[0].Reason
		}
		if got := summary(step); got != test.want || !strings.Contains(why, test.why) {
			t.Errorf("%s: got %q because %q, want %q because of %q", test.reason, got, why, test.want, test.why)
		}
	}
}

func TestPlanWithoutMaxUnavailable(t *testing.T) {
	tests := []struct{ reason, maxUnavailable, pods, want string }{
		{"the field is ignored", "2", "web-0:old web-1:old", "-web-1"},
		{"whatever its value", "0", "web-0:old web-1:old", "-web-1"},
		{"lower pods may be down", "null", "web-0:old:unready web-1:old", "-web-1"},
		{"the highest pod in the way is blamed", "null", "web-0:old:unready web-1:new:unready", "wait web-1"},
	}
	for _, test := range tests {
		set := web(t, parallel+"replicas: 2, updateStrategy: {rollingUpdate: {maxUnavailable: "+test.maxUnavailable+"}}")
		if got := summary(must(statefulset.Plan(set, podsOf(test.pods), now, statefulset.WithoutMaxUnavailable()))); got != test.want {
			t.Errorf("%s: got %q, want %q", test.reason, got, test.want)
		}
	}
}

// Each answer is of a kind that kube-controller-manager 1.34.3 gave. Every pod
// has the Ready condition, whatever its phase.
func TestPlanTrustsReadyConditionsAsTheControllerDoes(t *testing.T) {
	gateOff := statefulset.WithoutMaxUnavailable()
	tests := []struct {
		reason, spec, pods, want string
		option                   statefulset.Option
	}{
		{"the pod costs no budget", parallel + "replicas: 2", "web-0:old web-1:new:Pending", "-web-0", nil},
		{"nor does one deleted in this step", parallel + "replicas: 2", "web-0:old web-1:new:Failed", "-web-1 -web-0", nil},
		{"the walk passes it", parallel + "replicas: 2", "web-0:old web-1:new:Unknown", "-web-0", gateOff},
		{"OrderedReady still waits for it", "replicas: 2", "web-0:new:Pending", "wait web-0", nil},
		{"and never scales it away", "", "web-0:new web-1:new:Pending", "wait web-1", nil},
		{
			"a pod made at the old revision is outdated at once", parallel + "replicas: 2, updateStrategy: {type: RollingUpdate}",
			"web-1:new:Succeeded", "+web-0:old -web-1 -web-0", gateOff,
		},
	}
	for _, test := range tests {
		set, pods := web(t, test.spec), podsOf(test.pods)
		set.Status.CurrentReplicas = 2
		for i := range pods {
			pods[i].Ready = true
		}
		if got := summary(must(statefulset.Plan(set, pods, now, test.option))); got != test.want {
			t.Errorf("%s: got %q, want %q", test.reason, got, test.want)
		}
	}
}

func TestPlanEndsARolloutByCountsAlone(t *testing.T) {
	step := must(statefulset.Plan(web(t, "replicas: 2"), podsOf("web-1:new web-2:new"), now))
	if step.Status.CurrentRevision != "new" || summary(step) != "+web-0:new" {
		t.Errorf("got %q at the current revision %q", summary(step), step.Status.CurrentRevision)
	}
}

func TestPlanWithEmptyRevisions(t *testing.T) {
	tests := []struct{ reason, current, update, pods, want string }{
		{"a new set", "", "", "", "+web-0: +web-1:"},
		{"no pod is deleted on a guess", "", "", "web-0:a web-1:b", "settled"},
		{"not even with a current revision", "a", "", "web-0:a web-1:b", "settled"},
		{"current stands for update", "a", "", "", "+web-0:a +web-1:a"},
		{"update stands for current", "", "b", "", "+web-0:b +web-1:b"},
	}
	for _, test := range tests {
		set := web(t, parallel+"replicas: 2, updateStrategy: {rollingUpdate: {partition: 1}}")
		set.Status = statefulset.Status{CurrentRevision: test.current, UpdateRevision: test.update}
		if got := summary(must(statefulset.Plan(set, podsOf(test.pods), now))); got != test.want {
			t.Errorf("%s: got %q, want %q", test.reason, got, test.want)
		}
	}
}

func TestPlanCountsMinReadySeconds(t *testing.T) {
	tests := []struct {
		reason, spec string
		since        time.Time
		available    bool
	}{
		{"exactly long enough", "minReadySeconds: 10", now.Add(-10 * time.Second), true},
		{"just short", "minReadySeconds: 10", now.Add(-10*time.Second + 1), false},
		{"an unknown time", "minReadySeconds: 10", time.Time{}, false},
		{"no wait needs no time", "", time.Time{}, true},
		{"nor a clock that agrees", "", now.Add(time.Hour), true},
		{"the longest wait does not overflow", "minReadySeconds: 2147483647", now.AddDate(-60, 0, 0), false},
	}
	for _, test := range tests {
		pods := podsOf("web-0:new")
		pods[0].ReadySince = test.since
		if step := must(statefulset.Plan(web(t, test.spec), pods, now)); step.Settled != test.available {
			t.Errorf("%s: got %+v", test.reason, step)
		}
	}
}

func TestPlanKeepsUpTheStatusOfADeletedSet(t *testing.T) {
	set := web(t, "replicas: 3")
	set.Generation, set.DeletionTimestamp = 7, &metav1.Time{Time: now}
	set.Status.Conditions = []statefulset.Condition{{Type: "Kept"}}
	step := must(statefulset.Plan(set, podsOf("web-0:old web-1:new:unready"), now))
	set.Status.Conditions[0].Type = "Changed"

	want := statefulset.Status{
		ObservedGeneration: 7, Replicas: 2, ReadyReplicas: 1, AvailableReplicas: 1, CurrentReplicas: 1, UpdatedReplicas: 1,
		CurrentRevision: "old", UpdateRevision: "new", Conditions: []statefulset.Condition{{Type: "Kept"}},
	}
	if diff := cmp.Diff(want, step.Status); diff != "" || summary(step) != "wait " {
		t.Errorf("got %q, and the status (-want +got):\n%s", summary(step), diff)
	}
}

func TestPlanRefusesAPodGivenTwice(t *testing.T) {
	_, err := statefulset.Plan(web(t, ""), podsOf("web-1:old web-0:old web-1:new"), now)
	if err == nil || !strings.Contains(err.Error(), `"web-1"`) {
		t.Errorf("got %v", err)
	}
}

func TestPlanCapsCreationsButNotDeletions(t *testing.T) {
	step := must(statefulset.Plan(web(t, parallel+"replicas: 2147483647"), podsOf("web-2000000000:new:Failed web-2147483647:new"), now))
	if len(step.Actions) != statefulset.MaxCreations+2 || !step.Truncated {
		t.Fatalf("got %d actions, truncated: %t", len(step.Actions), step.Truncated)
	}
	step.Actions = step.Actions[statefulset.MaxCreations-1:]
	if got := summary(step); got != "+web-9999:new -web-2000000000 -web-2147483647" {
		t.Errorf("the step ends in %q", got)
	}
	if must(statefulset.Plan(web(t, parallel+"replicas: 10000"), nil, now)).Truncated {
		t.Error("a step that just fits is called truncated")
	}
}

// rollout is a set of n pods whose upper half is updated.
func rollout(tb testing.TB, n int) (*statefulset.StatefulSet, []statefulset.Pod) {
	pods := make([]statefulset.Pod, n)
	for i := range pods {
		pods[i] = podIn(fmt.Sprint("web-", i), []string{"old", "new"}[2*i/n], "")
	}
	return web(tb, fmt.Sprint("minReadySeconds: 10, replicas: ", n)), pods
}

func TestPlanDoesNotAllocateForEachPod(t *testing.T) {
	set, pods := rollout(t, 10_000)
	if got := testing.AllocsPerRun(5, func() { must(statefulset.Plan(set, pods, now)) }); got > 5 {
		t.Errorf("%v allocations, want at most 5", got)
	}
}

func BenchmarkPlan(b *testing.B) {
	set, pods := rollout(b, 10_000)
	b.ReportAllocs()
	for b.Loop() {
		must(statefulset.Plan(set, pods, now))
	}
}
