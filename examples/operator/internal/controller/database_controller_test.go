//go:build go1.25

package controller_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/fields"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/kuberules/kuberules/examples/operator/api/v1"
	"github.com/kuberules/kuberules/fakecluster"
)

// The steps of each test are a function of their own, so that bugs_test.go can run them too.

func TestRollout(t *testing.T) { run(t, rollout) }

func rollout(s *suite) {
	s.SetPods(func(*corev1.Pod) fakecluster.Outcome { return fakecluster.Ready(30 * time.Second) })
	s.install()
	s.wantImages("db:1") // the definition's default is one replica

	s.must(s.change(`{"replicas":3}`))
	s.pass(45 * time.Second)
	s.wantPhase(v1.RollingOut)
	s.pass(time.Hour)
	s.wantPhase(v1.Ready)
	s.wantImages("db:1", "db:1", "db:1")

	for _, write := range s.Writes() {
		if write.User == account && !write.Changed && write.Err == nil {
			s.Fatalf("a needless write: %v", write)
		}
	}
}

func TestUpgradeWaitsForItsJob(t *testing.T) { run(t, upgrade) }

func upgrade(s *suite) {
	s.SetPods(func(pod *corev1.Pod) fakecluster.Outcome {
		if pod.Spec.Containers[0].Name == "migrate" {
			return fakecluster.Exit(0, 10*time.Minute)
		}
		return fakecluster.Outcome{}
	})
	s.install()
	s.must(s.change(`{"image":"db:2"}`))
	s.pass(9 * time.Minute)
	s.wantPhase(v1.Migrating)
	s.wantImages("db:1")
	s.pass(2 * time.Minute)
	s.wantPhase(v1.Ready)
	s.wantImages("db:2")
}

func TestABadImageNeverReachesTheDatabase(t *testing.T) {
	run(t, func(s *suite) {
		s.SetPods(func(pod *corev1.Pod) fakecluster.Outcome {
			if pod.Spec.Containers[0].Image == "db:typo" {
				return fakecluster.ImagePullError()
			}
			return fakecluster.Outcome{}
		})
		s.install()
		s.must(s.change(`{"image":"db:typo"}`))
		s.pass(time.Hour)
		s.wantPhase(v1.Migrating)
		s.wantImages("db:1")
		if why := fmt.Sprint(s.Stuck()); !strings.Contains(why, "orders-migrate") {
			s.Errorf("the Job is not named as stuck: %s", why)
		}

		s.must(s.change(`{"image":"db:2"}`))
		s.pass(time.Minute)
		s.wantPhase(v1.Ready)
	})
}

func TestTheWebhookWantsAVersion(t *testing.T) {
	run(t, func(s *suite) {
		s.install()
		if err := s.change(`{"image":"db:latest"}`); !apierrors.IsForbidden(err) {
			s.Errorf("got %v", err)
		}
	})
}

func TestStorageOnlyGrows(t *testing.T) { run(t, resize) }

func resize(s *suite) {
	s.install()
	s.must(s.change(`{"storage":"2Gi"}`))
	s.pass(time.Minute)
	s.wantPhase(v1.Ready)
	var claim corev1.PersistentVolumeClaim
	s.must(s.client.Get(s.Context(), client.ObjectKey{Namespace: "default", Name: "data-orders-0"}, &claim))
	if size := claim.Status.Capacity.Storage().String(); size != "2Gi" {
		s.Errorf("the volume has %s", size)
	}
	if err := s.change(`{"storage":"1Gi"}`); !apierrors.IsInvalid(err) {
		s.Errorf("the CEL rule lets the volume shrink: %v", err)
	}
}

func TestDeletionLeavesNothing(t *testing.T) { run(t, deletion) }

func deletion(s *suite) {
	s.install()
	s.must(s.client.Delete(s.Context(), s.db))
	s.pass(time.Minute)
	if left := s.leftOver(); len(left) > 0 {
		s.Errorf("left over: %v. Stuck: %v", left, s.Stuck())
	}
}

// A verb that the role lacks fails any of these tests. This one asks for the opposite.
func TestTheRoleGrantsNoMoreThanIsUsed(t *testing.T) {
	run(t, func(s *suite) {
		resize(s)
		s.must(s.change(`{"image":"db:2"}`))
		service := &corev1.Service{}
		s.must(s.client.Get(s.Context(), client.ObjectKeyFromObject(s.db), service))
		service.Spec.Selector = map[string]string{"changed": "by-hand"}
		s.must(s.client.Update(s.Context(), service))
		s.pass(time.Minute)
		s.must(s.client.Delete(s.Context(), s.db))
		s.pass(time.Minute)
		for _, unused := range s.UnusedPermissions(account) {
			// An informer lists only where it cannot have a watch begin with all objects.
			if unused.Verb != "list" {
				s.Errorf("the operator need not %v", unused)
			}
		}
	})
}

func TestFaults(t *testing.T) {
	for seed := range uint64(seeds) {
		run(t, func(s *suite) { faults(s, seed+1) })
	}
}

const seeds = 10

// A broken watch makes the operator look at everything again, which would hide a conflict that it has swallowed.
func TestConflicts(t *testing.T) {
	for seed := range uint64(seeds) {
		run(t, func(s *suite) { conflicts(s, seed+1) })
	}
}

func conflicts(s *suite, seed uint64) {
	s.InjectFaults(fakecluster.Faults{User: account, Seed: seed, Conflicts: 0.5})
	s.install()
	s.wantPhase(v1.Ready)
}

// Most events come late, since a second create shows only while the cache lacks the first.
func faults(s *suite, seed uint64) {
	s.InjectFaults(fakecluster.Faults{
		User: account, Seed: seed,
		Conflicts: 0.3, ServerErrors: 0.05, LostResponses: 0.3, DelayedWatches: 0.8, BrokenWatches: 0.05,
	})
	s.install()
	s.pass(time.Hour)
	s.must(s.change(`{"image":"db:2"}`))
	s.pass(time.Hour)
	s.wantPhase(v1.Ready)
	s.wantImages("db:2")
	var jobs batchv1.JobList
	if s.must(s.client.List(s.Context(), &jobs)); len(jobs.Items) > 1 {
		s.Errorf("the migration ran %d times", len(jobs.Items))
	}
}

// wantImages checks those of the database's pods.
func (s *suite) wantImages(want ...string) {
	s.Helper()
	if got := s.images(); !slices.Equal(got, want) {
		s.Errorf("the pods run %q, want %q", got, want)
	}
}

func (s *suite) images() (images []string) {
	var pods corev1.PodList
	s.must(s.client.List(s.Context(), &pods, client.HasLabels{"example.com/database"}))
	for i := range pods.Items {
		images = append(images, pods.Items[i].Spec.Containers[0].Image)
	}
	return images
}

// leftOver returns the types of which the Database still has an object.
func (s *suite) leftOver() (types []string) {
	for _, list := range []client.ObjectList{
		&v1.DatabaseList{}, &appsv1.StatefulSetList{}, &batchv1.JobList{}, &corev1.ServiceList{}, &corev1.PodList{}, &corev1.PersistentVolumeClaimList{},
	} {
		s.must(s.client.List(s.Context(), list, client.InNamespace("default"), client.MatchingFieldsSelector{Selector: fields.OneTermNotEqualSelector("metadata.name", "kubernetes")}))
		if meta.LenList(list) > 0 {
			types = append(types, fmt.Sprintf("%T", list))
		}
	}
	return types
}
