package statefulset_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"github.com/kuberules/kuberules/cluster"
	"github.com/kuberules/kuberules/statefulset"
)

// question is what a planner is asked, as it changes from one call to the next.
type question struct {
	set     *statefulset.StatefulSet
	pods    []*corev1.Pod
	claims  []*corev1.PersistentVolumeClaim
	now     time.Time
	release cluster.Config
}

// put requires the answer of a plan that reads everything.
func (q question) put(t rapid.TB, planner *statefulset.Planner) {
	want, wantErr := statefulset.Objects{Pods: copies(q.pods), Claims: copies(q.claims)}.Plan(q.set, q.now, statefulset.For(q.release))
	got, err := planner.Plan(q.set, q.pods, q.claims, q.now, statefulset.For(q.release))
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" || wantErr != nil || err != nil {
		t.Fatalf("errors %v and %v (-objects +planner):\n%s", wantErr, err, diff)
	}
}

func questionOf(w *world) question {
	q := question{set: w.set, now: now}
	for i := range w.Pods {
		q.pods = append(q.pods, &w.Pods[i])
	}
	for i := range w.Claims {
		q.claims = append(q.claims, &w.Claims[i])
	}
	return q
}

func TestAPlannerNoticesWhatIsRareInRandomChanges(t *testing.T) {
	for _, test := range []struct {
		reason, pods string
		change       func(*question)
	}{
		{"before 1.34 a padded name stops nothing", "web-00:new web-1:new", func(q *question) { q.release = cluster.MustParse("1.33") }},
		{"the lowest twin is blamed, whichever changed last", "web-0:new web-00:new web-1:new web-01:new", func(q *question) { q.pods[3] = q.pods[3].DeepCopy() }},
	} {
		t.Run(test.reason, func(t *testing.T) {
			q, planner := questionOf(sound(t, "replicas: 2", test.pods)), new(statefulset.Planner)
			q.put(t, planner)
			test.change(&q)
			q.put(t, planner)
		})
	}
}

func TestAPlannerAnswersAsIfItReadEverything(t *testing.T) {
	sets, pods, claims := setVariants(t), podVariants(t), claimVariants()
	rapid.Check(t, func(rt *rapid.T) {
		var planner statefulset.Planner
		q := questionOf(sound(t, "", rapid.SampledFrom([]string{"", "web-0:old web-1:new:young web-2:new"}).Draw(rt, "pods")))
		q.set = rapid.SampledFrom(sets).Draw(rt, "set")
		for range 60 {
			switch rapid.IntRange(0, 15).Draw(rt, "what changes") {
			case 0:
				q.set = rapid.SampledFrom(sets).Draw(rt, "set")
			case 1:
				q.now = now.Add(time.Hour - q.now.Sub(now)) // there and back
			case 2:
				q.release = rapid.SampledFrom(cluster.Releases()).Draw(rt, "release")
			case 3:
				q.pods = rapid.Permutation(q.pods).Draw(rt, "order")
			case 4, 5, 6:
				q.claims = withChange(rt, q.claims, claims)
			default:
				q.pods = withChange(rt, withChange(rt, q.pods, pods), pods)
			}
			q.put(rt, &planner)
		}
	})
}

// withChange adds, replaces or removes an object.
func withChange[T metav1.Object](rt *rapid.T, objects, variants []T) []T {
	chosen := variants[rapid.IntRange(0, len(variants)-1).Draw(rt, "variant")]
	switch i := slices.IndexFunc(objects, func(obj T) bool { return obj.GetName() == chosen.GetName() }); {
	case i < 0:
		return slices.Insert(objects, rapid.IntRange(0, len(objects)).Draw(rt, "place"), chosen)
	case rapid.Bool().Draw(rt, "goes"):
		return slices.Delete(objects, i, i+1)
	default:
		return slices.Replace(objects, i, i+1, chosen)
	}
}

func copies[T any](pointers []*T) (values []T) {
	for _, p := range pointers {
		values = append(values, *p)
	}
	return values
}

// setVariants differ in each thing that a pod or a claim is held against.
func setVariants(t *testing.T) (sets []*statefulset.StatefulSet) {
	for _, spec := range []string{"replicas: 3", "replicas: 3, podManagementPolicy: Parallel, minReadySeconds: 5", "replicas: 1, podManagementPolicy: Parallel, persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}"} {
		for _, change := range []func(*statefulset.StatefulSet){
			func(*statefulset.StatefulSet) {},
			func(s *statefulset.StatefulSet) { s.UID = "other" },
			func(s *statefulset.StatefulSet) { s.Namespace = "other" },
			func(s *statefulset.StatefulSet) { s.DeletionTimestamp = &metav1.Time{Time: now} },
			func(s *statefulset.StatefulSet) { s.Spec.Selector.MatchLabels = nil },
			func(s *statefulset.StatefulSet) { s.Spec.VolumeClaimTemplates[0].Name = "logs" },
			func(s *statefulset.StatefulSet) { s.Status.UpdateRevision = "old" },
		} {
			sets = append(sets, sound(t, spec, "").set)
			change(sets[len(sets)-1])
		}
	}
	return sets
}

func podVariants(t *testing.T) (pods []*corev1.Pod) {
	w := sound(t, "", "web-0:old web-0:new:young web-1:old web-1:new:Pending web-2:new web-2:old:terminating web-3:old:young web-00:new web-01:old web-001:new")
	for _, pod := range w.Pods {
		orphan, stranger, unnamed := pod.DeepCopy(), pod.DeepCopy(), pod.DeepCopy()
		orphan.OwnerReferences, stranger.Labels, unnamed.Name = nil, nil, "other"
		pods = append(pods, &pod, pod.DeepCopy(), orphan, stranger, unnamed)
	}
	return pods
}

func claimVariants() (claims []*corev1.PersistentVolumeClaim) {
	for ordinal := range 4 {
		for _, c := range []recordedClaim{{}, {Terminating: true}, {Owners: []string{"pod"}}, {Owners: []string{"set"}}} {
			c.Name = fmt.Sprint("data-web-", ordinal)
			claim := c.object()
			claims = append(claims, &claim)
		}
	}
	return claims
}

func TestAPlannerDoesNotReadAPodAgainAsTimePasses(t *testing.T) {
	q, planner := questionOf(sound(t, "replicas: 1, minReadySeconds: 5", "web-0:new:young")), new(statefulset.Planner)
	q.put(t, planner)
	q.pods[0].Status = corev1.PodStatus{} // which only a second reading would show
	if step := must(planner.Plan(q.set, q.pods, q.claims, now.Add(time.Minute))); !step.Settled {
		t.Errorf("got %+v", step)
	}
}

func TestAPlannerGoesOnAfterAnError(t *testing.T) {
	w := sound(t, "replicas: 1", "web-0:new")
	pod, claims := &w.Pods[0], []*corev1.PersistentVolumeClaim{nil, &w.Claims[0]}
	for _, planner := range []*statefulset.Planner{nil, {}} {
		for _, test := range []struct {
			reason string
			set    *statefulset.StatefulSet
			pods   []*corev1.Pod
			fails  bool
		}{
			{"nil objects are passed over", w.set, []*corev1.Pod{pod, nil}, false},
			{"a pod is given twice", w.set, []*corev1.Pod{pod, pod}, true},
			{"and still is", w.set, []*corev1.Pod{pod, pod}, true},
			{"the set is nil", nil, nil, true},
			{"all is well again", w.set, []*corev1.Pod{pod}, false},
		} {
			if step, err := planner.Plan(test.set, test.pods, claims, now); (err != nil) != test.fails || step.Settled == test.fails {
				t.Errorf("%s: got %+v, %v", test.reason, step, err)
			}
		}
	}
}
