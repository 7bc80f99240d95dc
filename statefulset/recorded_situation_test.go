package statefulset_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/cluster"
	"github.com/kuberules/kuberules/internal/testing/recorded"
	"github.com/kuberules/kuberules/statefulset"
)

type situation struct {
	ID   string
	Set  *statefulset.StatefulSet
	Pods []struct {
		statefulset.Pod
		ReadyForSeconds     int
		NoVolumes, NoLabels bool
	}
	Claims  []recordedClaim
	Answers []struct {
		Clusters []string
		Want     situationOutcome
	}
}

type situationOutcome struct {
	Ordered bool
	Actions []recordedAction
	Status  statefulset.Status
	Claims  []recordedClaim
}

type recordedClaim struct {
	Name        string
	Terminating bool
	Owners      []string
}

func TestSituationsAsRecordedOnEachCluster(t *testing.T) {
	answered := map[string]bool{}
	for _, c := range recorded.Cases[situation](t, "controller/situations") {
		for _, answer := range c.Answers {
			for _, name := range answer.Clusters {
				answered[name] = true
				t.Run(name+"/"+c.ID, func(t *testing.T) { c.check(t, recorded.Config(name), answer.Want) })
			}
		}
	}
	for _, release := range cluster.Releases() {
		if !answered[release.String()] {
			t.Errorf("nothing is recorded for %s", release)
		}
	}
}

func (c situation) check(t *testing.T, config cluster.Config, want situationOutcome) {
	w := c.world()
	got := situationOutcome{Ordered: want.Ordered, Actions: w.runUntilQuiet(t, statefulset.For(config)), Status: w.set.Status}
	if !want.Ordered {
		sortActions(got.Actions)
	}
	for _, claim := range w.Claims {
		got.Claims = append(got.Claims, claimAsRecorded(claim))
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(),
		cmpopts.SortSlices(func(a, b recordedClaim) bool { return a.Name < b.Name }), cmpopts.SortSlices(strings.Compare),
		cmpopts.IgnoreFields(got.Status, "CollisionCount", "ObservedGeneration"),
		cmpopts.IgnoreFields(statefulset.Condition{}, "LastTransitionTime", "Message"),
	); diff != "" {
		t.Errorf("(-controller +ours):\n%s", diff)
	}
}

// world is a set and its objects, on which actions are carried out as the recorder
// let the controller do: a created pod stays pending, and a deleted one terminating.
type world struct {
	set *statefulset.StatefulSet
	statefulset.Objects
}

func (c situation) world() *world {
	w := &world{set: c.Set.DeepCopy()}
	w.set.UID = "set"
	for _, p := range c.Pods {
		p.ReadySince = now.Add(-time.Duration(p.ReadyForSeconds) * time.Second)
		pod := w.addPod(p.Pod)
		if p.NoVolumes {
			pod.Spec.Volumes = nil
		}
		if p.NoLabels {
			delete(pod.Labels, appsv1.StatefulSetPodNameLabel)
		}
	}
	for _, claim := range c.Claims {
		w.Claims = append(w.Claims, claim.object())
	}
	return w
}

func (w *world) addPod(p statefulset.Pod) *corev1.Pod {
	pod := must(w.set.PodFor(ordinalOf(p.Name), p.Revision))
	pod.Name, pod.UID, pod.Labels[appsv1.StatefulSetPodNameLabel], pod.Status.Phase = p.Name, "pod", p.Name, p.Phase
	if p.Ready {
		pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue, LastTransitionTime: metav1.NewTime(p.ReadySince)}}
	}
	if p.Terminating {
		pod.DeletionTimestamp = &metav1.Time{Time: now}
	}
	w.Pods = append(w.Pods, *pod)
	return &w.Pods[len(w.Pods)-1]
}

// runUntilQuiet returns the writes to pods.
func (w *world) runUntilQuiet(t *testing.T, option statefulset.Option) (writes []recordedAction) {
	for range 100 {
		step, err := w.Plan(w.set, now, option)
		if err != nil {
			t.Fatal(err)
		}
		if w.set.Status = step.Status; len(step.Actions) == 0 {
			return writes
		}
		for _, action := range step.Actions {
			w.carryOut(action)
			if write, ok := w.podWrite(action); ok && !slices.Contains(writes, write) {
				writes = append(writes, write)
			}
		}
	}
	t.Fatalf("still busy after 100 steps: %v", writes)
	return nil
}

// podWrite knows that the controller sends a pod in range back unchanged when it corrects its claims.
func (w *world) podWrite(action statefulset.Action) (recordedAction, bool) {
	switch action.Op {
	case statefulset.OpCreate, statefulset.OpDelete:
		return recordedAction{action.Op, action.Pod, action.Revision}, true
	case statefulset.OpRelabel, statefulset.OpOwnClaims:
		return recordedAction{"update", action.Pod, ""}, must(w.set.OrdinalRange()).Contains(ordinalOf(action.Pod))
	default:
		return recordedAction{}, false
	}
}

func (w *world) carryOut(action statefulset.Action) {
	if action.Op == statefulset.OpCreate {
		w.addPod(statefulset.Pod{Name: action.Pod, Revision: action.Revision, Phase: corev1.PodPending})
	}
	pod := &w.Pods[slices.IndexFunc(w.Pods, func(pod corev1.Pod) bool { return pod.Name == action.Pod })]
	for _, claim := range must(w.set.ClaimsFor(ordinalOf(pod.Name))) {
		i := slices.IndexFunc(w.Claims, func(c corev1.PersistentVolumeClaim) bool { return c.Name == claim.Name })
		switch {
		case i < 0 && (action.Op == statefulset.OpCreate || action.Op == statefulset.OpCreateClaims):
			w.Claims = append(w.Claims, claim)
		case i >= 0 && (action.Op == statefulset.OpCreate || action.Op == statefulset.OpOwnClaims):
			w.Claims[i].OwnerReferences = must(w.set.ClaimOwners(&w.Claims[i], pod))
		}
	}
	switch action.Op {
	case statefulset.OpDelete:
		pod.DeletionTimestamp = &metav1.Time{Time: now}
	case statefulset.OpRelabel:
		pod.Labels[appsv1.StatefulSetPodNameLabel] = pod.Name
	default:
	}
}

func (c recordedClaim) object() (claim corev1.PersistentVolumeClaim) {
	claim.Name, claim.Finalizers = c.Name, []string{"example.com/hold"}
	if c.Terminating {
		claim.DeletionTimestamp = &metav1.Time{Time: now}
	}
	for _, text := range c.Owners {
		text, weak := strings.CutPrefix(text, "weak ")
		ref := map[string]metav1.OwnerReference{
			"set":   {APIVersion: "apps/v1", Kind: "StatefulSet", Name: "web"},
			"pod":   {APIVersion: "v1", Kind: "Pod", Name: strings.TrimPrefix(c.Name, "data-")},
			"other": {APIVersion: "v1", Kind: "ConfigMap", Name: "other"},
		}[strings.TrimPrefix(text, "earlier ")]
		ref.UID, ref.Controller = types.UID(text), ptr.To(!weak)
		claim.OwnerReferences = append(claim.OwnerReferences, ref)
	}
	return claim
}

// claimAsRecorded reads each owner from its uid, which the world makes the recording's word for it.
func claimAsRecorded(claim corev1.PersistentVolumeClaim) recordedClaim {
	c := recordedClaim{Name: claim.Name, Terminating: claim.DeletionTimestamp != nil}
	for _, ref := range claim.OwnerReferences {
		if *ref.Controller {
			c.Owners = append(c.Owners, string(ref.UID))
		} else {
			c.Owners = append(c.Owners, "weak "+string(ref.UID))
		}
	}
	return c
}
