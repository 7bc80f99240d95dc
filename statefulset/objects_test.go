package statefulset_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"github.com/kuberules/kuberules/internal/testing/recorded"
	"github.com/kuberules/kuberules/statefulset"
)

// sound returns a set of the given spec, with pods and claims that lack nothing.
func sound(t *testing.T, spec, pods string) *world {
	w := &world{set: web(t, "template: {metadata: {labels: {app: web}}}, volumeClaimTemplates: [{metadata: {name: data}}], "+spec)}
	w.set.Namespace, w.set.UID = "shop", "set"
	for _, pod := range podsOf(pods) {
		w.addPod(pod)
		w.Claims = append(w.Claims, must(w.set.ClaimsFor(ordinalOf(pod.Name)))...)
	}
	return w
}

func TestPreviewOfObjects(t *testing.T) {
	terminate := func(meta *metav1.ObjectMeta, finalizers ...string) {
		meta.DeletionTimestamp, meta.Finalizers = &metav1.Time{Time: now}, finalizers
	}
	for _, test := range []struct {
		reason, pods string
		change       func(*world)
		want, why    string
	}{
		{"an orphan is adopted", "web-0:new", func(w *world) { w.Pods[0].OwnerReferences = nil }, "adopt web-0", ""},
		{"a pod of an earlier set is not", "web-0:new", func(w *world) { w.Pods[0].OwnerReferences[0].UID = "earlier" }, "", "is not the set's"},
		{"nor is a terminating orphan, which frees its name", "web-0:new", func(w *world) {
			w.Pods[0].OwnerReferences = nil
			terminate(&w.Pods[0].ObjectMeta)
		}, "create web-0", ""},
		{"a pod without the labels is released", "web-0:new", func(w *world) { w.Pods[0].Labels = nil }, "release web-0", "is not the set's"},
		{"so is one of a foreign name", "web-0:new", func(w *world) { w.Pods[0].Name = "other" }, "release other, create web-0", ""},
		{"another namespace does not count", "web-0:new", func(w *world) { w.Pods[0].Namespace = "other" }, "create web-0", ""},
		{"repairs come once", "web-0:new:Pending", func(w *world) {
			w.Claims = nil
			delete(w.Pods[0].Labels, "statefulset.kubernetes.io/pod-name")
		}, "create-claims web-0, relabel web-0", ""},
		{"a missing volume stops the rollout", "web-0:old", func(w *world) { w.Pods[0].Spec.Volumes = nil }, "", "lacks the volume"},
		{"a claim in use goes with its pod", "web-0:old", func(w *world) { terminate(&w.Claims[0].ObjectMeta, "kubernetes.io/pvc-protection") }, "delete web-0, create web-0", ""},
		{"one with another finalizer does not", "web-0:old", func(w *world) { terminate(&w.Claims[0].ObjectMeta, "example.com/hold") }, "delete web-0", "data-web-0 is terminating"},
		{"a pending pod keeps its terminating claim", "web-0:new:Pending", func(w *world) { terminate(&w.Claims[0].ObjectMeta) }, "", "data-web-0 is terminating"},
	} {
		w := sound(t, "", test.pods)
		test.change(w)
		waves := must(w.Preview(w.set, now))
		var actions []string
		for _, wave := range waves {
			for _, action := range wave.Actions {
				actions = append(actions, string(action.Op)+" "+action.Pod)
			}
		}
		got, end := strings.Join(actions, ", "), waves[len(waves)-1]
		if got != test.want || end.Settled != (test.why == "") || !strings.Contains(end.Wait.Reason, test.why) {
			t.Errorf("%s: got %q, and then %+v", test.reason, got, end.Wait)
		}
	}
}

func TestSoundObjectsArePlannedAsTheirPodsAre(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		c := drawScene(rt)
		w := sound(t, "", "")
		spec := c.Set.Spec
		spec.Selector, spec.Template, spec.ServiceName, spec.VolumeClaimTemplates = w.set.Spec.Selector, w.set.Spec.Template, "", nil
		w.set.Spec, w.set.Status = spec, c.Set.Status
		pods := slices.Clone(c.Pods)
		for i := range pods {
			pods[i].Name = must(w.set.PodName(ordinalOf(pods[i].Name)))
			w.addPod(pods[i])
		}
		if diff := cmp.Diff(must(statefulset.Preview(w.set, pods, now, c.option())), must(w.Preview(w.set, now, c.option()))); diff != "" {
			rt.Fatalf("(-pods +objects):\n%s", diff)
		}
	})
}

func TestEachRecordedSituationHasAPreviewThatEndsAndChangesNothing(t *testing.T) {
	for _, c := range recorded.Cases[situation](t, "controller/situations") {
		for _, answer := range c.Answers {
			w := c.world()
			waves := must(w.Preview(w.set, now, statefulset.For(recorded.Config(answer.Clusters[0]))))
			if end := waves[len(waves)-1]; end.Settled == (end.Wait.Reason != "") || !reflect.DeepEqual(w, c.world()) {
				t.Errorf("%s: the preview ends with %+v, or has changed its arguments", c.ID, end)
			}
		}
	}
}

func TestClaimOwnersRefuses(t *testing.T) {
	w := sound(t, "", "web-0:new")
	for _, pod := range []*corev1.Pod{nil, {}} {
		if owners, err := w.set.ClaimOwners(&w.Claims[0], pod); err == nil {
			t.Errorf("the pod %v gave %v", pod, owners)
		}
	}
}
