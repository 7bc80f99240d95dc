package statefulset_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberules/kuberules/internal/testing/recorded"
	"github.com/kuberules/kuberules/statefulset"
)

type identityCase struct {
	ID       string
	Set      *statefulset.StatefulSet
	Revision string
	ScaleTo  json.RawMessage
	Want     struct {
		Pods    []recordedPod
		Claims  []metav1.ObjectMeta
		Refused []struct{ Pod string }
		Scaled  struct {
			Terminating, ClaimsLeft []string
			Claims                  []metav1.ObjectMeta
		}
		ClaimsLeftAfterDeletion []string
	}
}

type recordedPod struct {
	metav1.ObjectMeta
	Hostname, Subdomain string
	Volumes             []corev1.Volume
}

func TestIdentityAsRecorded(t *testing.T) {
	for _, c := range recorded.Cases[identityCase](t, "controller/identity") {
		t.Run(c.ID, func(t *testing.T) {
			if strings.HasPrefix(c.ID, "quirk/") {
				if _, err := c.Set.OrdinalRange(); err == nil {
					t.Error("ordinals that overflow the controller gave no error")
				}
				return
			}
			c.checkPods(t)
			c.checkClaims(t)
		})
	}
}

func (c identityCase) checkPods(t *testing.T) {
	var pods []recordedPod
	refused, wantRefused := map[string]bool{}, map[string]bool{}
	for ordinal := range must(c.Set.OrdinalRange()).All() {
		if pod, err := c.Set.PodFor(ordinal, c.Revision); err != nil {
			refused[must(c.Set.PodName(ordinal))] = true
		} else {
			pods = append(pods, recordedPod{pod.ObjectMeta, pod.Spec.Hostname, pod.Spec.Subdomain, pod.Spec.Volumes})
		}
	}
	for _, refusal := range c.Want.Refused {
		wantRefused[refusal.Pod] = true
	}
	sameAsRecorded(t, "pods", c.Want.Pods, pods)
	sameAsRecorded(t, "refused pods", wantRefused, refused)
}

// checkClaims follows the claims through creation, scaling and deletion.
func (c identityCase) checkClaims(t *testing.T) {
	claims := map[string]metav1.ObjectMeta{}
	keep := func(set, ordinalsOf *statefulset.StatefulSet) []metav1.ObjectMeta {
		for ordinal := range must(ordinalsOf.OrdinalRange()).All() {
			for _, claim := range must(set.ClaimsFor(ordinal)) {
				claims[claim.Name] = claim.ObjectMeta
			}
		}
		return slices.Collect(maps.Values(claims))
	}
	sameAsRecorded(t, "claims", c.Want.Claims, keep(c.Set, c.Set))

	scaled := c.Set.DeepCopy()
	if c.ScaleTo != nil {
		if err := json.Unmarshal(c.ScaleTo, &scaled.Spec); err != nil {
			t.Fatal(err)
		}
		keep(scaled, c.Set)
		sameAsRecorded(t, "claims while scaling", c.Want.Scaled.Claims, keep(scaled, scaled))
		sameAsRecorded(t, "terminating pods", c.Want.Scaled.Terminating, c.deletedBy(scaled))
		for name := range must(c.Set.ClaimsDestroyedByScaling(scaled)) {
			delete(claims, name)
		}
		sameAsRecorded(t, "claims after scaling", c.Want.Scaled.ClaimsLeft, slices.Collect(maps.Keys(claims)))
	}
	for _, set := range []*statefulset.StatefulSet{c.Set, scaled} {
		for name := range must(set.ClaimsDestroyedByDeletion()) {
			delete(claims, name)
		}
	}
	sameAsRecorded(t, "claims after deletion", c.Want.ClaimsLeftAfterDeletion, slices.Collect(maps.Keys(claims)))
}

func (c identityCase) deletedBy(scaled *statefulset.StatefulSet) (deleted []string) {
	var pods []statefulset.Pod
	for _, pod := range c.Want.Pods {
		pods = append(pods, podIn(pod.Name, c.Revision, "Pending"))
	}
	for _, action := range must(statefulset.Plan(scaled, pods, now)).Actions {
		if action.Op == statefulset.OpDelete {
			deleted = append(deleted, action.Pod)
		}
	}
	return deleted
}

// sameAsRecorded ignores what the recordings leave out, and the order of objects.
func sameAsRecorded[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got,
		cmpopts.EquateEmpty(),
		cmpopts.IgnoreFields(metav1.ObjectMeta{}, "Namespace", "Finalizers"),
		cmpopts.SortSlices(strings.Compare),
		cmpopts.SortSlices(func(a, b metav1.ObjectMeta) bool { return a.Name < b.Name }),
		cmpopts.SortSlices(func(a, b recordedPod) bool { return a.Name < b.Name }),
	); diff != "" {
		t.Errorf("%s (-controller +ours):\n%s", what, diff)
	}
}
