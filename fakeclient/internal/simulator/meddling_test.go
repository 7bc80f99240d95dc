package simulator_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/cluster"
)

var meddlers = flag.Uint64("meddlers", 20, "how many random users meddle with each fake")

// The controllers must not fight each other, whatever a user has done between their steps.
func TestTheControllersSettleAfterAnyMeddling(t *testing.T) {
	for name, start := range fakes() {
		for seed := range *meddlers {
			t.Run(fmt.Sprint(name, "/", seed), func(t *testing.T) {
				m := meddler{random: rand.New(rand.NewPCG(seed, 0))}
				m.world = start(admission.For(pick(m, cluster.Releases()...)))
				m.createSet(t)
				for range 25 {
					m.meddle(t)
				}
				m.expectReadyOrStuck(t)
				m.clearAway(t)
				if left := census(t, m.world); !strings.HasPrefix(left, "sets 0") {
					t.Fatalf("%s are left after:\n%s", left, m.sim.Log())
				}
			})
		}
	}
}

// A meddler is a user who does anything to a set and to what belongs to it.
type meddler struct {
	world
	random *rand.Rand
}

func pick[T any](m meddler, choices ...T) T { return choices[m.random.IntN(len(choices))] }

func (m meddler) retention() string {
	return fmt.Sprintf("persistentVolumeClaimRetentionPolicy: {whenDeleted: %s, whenScaled: %s}", pick(m, "Retain", "Delete"), pick(m, "Retain", "Delete"))
}

func (m meddler) strategy() string {
	rolling := fmt.Sprintf("{type: RollingUpdate, rollingUpdate: {partition: %d, maxUnavailable: %d}}", m.random.IntN(3), pick(m, 1, 2))
	return pick(m, rolling, rolling, "{type: OnDelete, rollingUpdate: null}")
}

// createSet makes a set, its Service and their owner, as an operator would, unless they exist.
func (m meddler) createSet(t *testing.T) {
	owner := &corev1.Secret{ObjectMeta: named("db")}
	check(t, client.IgnoreAlreadyExists(m.Create(t.Context(), owner.DeepCopy())))
	check(t, m.Get(t.Context(), client.ObjectKeyFromObject(owner), owner))
	for _, obj := range []client.Object{
		database(fmt.Sprintf("podManagementPolicy: %s, minReadySeconds: %d, revisionHistoryLimit: %d, %s",
			pick(m, "OrderedReady", "Parallel"), pick(m, 0, 0, 10), pick(m, 0, 10), m.retention())),
		parse[corev1.Service](`{metadata: {name: db}, spec: {selector: {app: db}, ports: [{port: 80}]}}`),
	} {
		obj.SetOwnerReferences(ownedBy(owner, corev1.SchemeGroupVersion.WithKind("Secret")).OwnerReferences)
		check(t, client.IgnoreAlreadyExists(m.Create(t.Context(), obj)))
	}
}

func (m meddler) objects(t *testing.T) (all []client.Object) {
	for _, of := range []client.ObjectList{
		new(corev1.SecretList), new(appsv1.StatefulSetList), new(appsv1.ControllerRevisionList), new(corev1.PodList),
		new(corev1.PersistentVolumeClaimList), new(corev1.ServiceList), new(corev1.EndpointsList),
	} {
		all = append(all, list[client.Object](t, m.world, of)...)
	}
	return all
}

func (m meddler) meddle(t *testing.T) {
	objects := m.objects(t)
	if len(objects) == 0 {
		m.createSet(t)
		return
	}
	obj, policy := pick(m, objects...), client.PropagationPolicy(pick(m, background, foreground, orphan))
	patch := func(obj client.Object, text string) {
		check(t, client.IgnoreNotFound(m.Patch(t.Context(), obj, mergePatch(text))))
	}
	pick(m,
		func() { m.expectReadyOrStuck(t) },
		func() { m.expectReadyOrStuck(t) },
		func() { _, err := m.sim.Step(t.Context()); check(t, err) },
		func() { m.sim.Advance(10 * time.Second) },
		func() { m.sim.SetReady(pick(m, unlessBad, nil)) },
		func() { m.createSet(t) },
		func() { patch(database(""), imagePatch(pick(m, "db:1", "db:2", "db:bad"))) },
		func() { patch(database(""), fmt.Sprintf("spec: {replicas: %d, %s}", m.random.IntN(4), m.retention())) },
		func() { patch(database(""), "spec: {updateStrategy: "+m.strategy()+"}") },
		func() {
			failed := &corev1.Pod{ObjectMeta: named(pick(m, "db-0", "db-1", "db-2"))}
			check(t, client.IgnoreNotFound(m.Status().Patch(t.Context(), failed, mergePatch("status: {phase: Failed}"))))
		},
		func() { check(t, client.IgnoreNotFound(m.Delete(t.Context(), database(""), policy))) },
		func() { check(t, m.Delete(t.Context(), obj, policy)) },
		func() { check(t, m.Delete(t.Context(), obj, policy)) },
		func() {
			patch(obj, pick(m, "metadata: {labels: {app: other}}", "metadata: {ownerReferences: null}", unhold))
		},
		func() {
			if obj.GetDeletionTimestamp() == nil {
				patch(obj, hold)
			}
		},
	)()
}

func (m meddler) expectReadyOrStuck(t *testing.T) {
	m.settle(t)
	for _, set := range list[*appsv1.StatefulSet](t, m.world, new(appsv1.StatefulSetList)) {
		if n := *set.Spec.Replicas; (set.Status.Replicas != n || set.Status.ReadyReplicas != n) && len(m.sim.Stuck()) == 0 {
			t.Fatalf("nothing is stuck, but a set of %d has the status %+v after:\n%s", n, set.Status, m.sim.Log())
		}
	}
}

// clearAway takes off every finalizer, and deletes the set in the foreground.
func (m meddler) clearAway(t *testing.T) {
	for _, obj := range m.objects(t) {
		check(t, client.IgnoreNotFound(m.Patch(t.Context(), obj, mergePatch(unhold))))
	}
	check(t, client.IgnoreNotFound(m.Delete(t.Context(), database(""), client.PropagationPolicy(foreground))))
	m.settle(t)
}
