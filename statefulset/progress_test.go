package statefulset_test

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberules/kuberules/statefulset"
)

func TestProgress(t *testing.T) {
	const (
		partition = "replicas: 3, updateStrategy: {rollingUpdate: {partition: 2}}"
		onDelete  = "replicas: 3, updateStrategy: {type: OnDelete}"
	)
	tests := []struct {
		spec                     string
		pods, updated, available int32
		done                     bool
		stage                    statefulset.Stage
		message                  string
	}{
		{"", 1, 1, 1, true, statefulset.StageComplete, "1 of 1 pods are updated and available"},
		{"replicas: 0", 0, 0, 0, true, statefulset.StageComplete, "0 of 0 pods are updated and available"},
		{"replicas: 3", 4, 3, 4, false, statefulset.StageScaling, "4 pods exist, and replicas is 3"},
		{"replicas: 3", 2, 2, 2, false, statefulset.StageScaling, "2 of 3 pods exist"},
		{"replicas: 3", 2, 1, 2, false, statefulset.StageUpdating, "1 of 3 pods are updated"},
		{"replicas: 3", 3, 3, 2, false, statefulset.StageUnavailable, "2 of 3 pods are available"},
		{partition, 3, 0, 3, false, statefulset.StageUpdating, "0 of 1 pods are updated"},
		{partition, 3, 1, 2, false, statefulset.StageUnavailable, "2 of 3 pods are available"},
		{partition, 3, 1, 3, true, statefulset.StagePartitioned, "1 of 3 pods are updated; the partition holds back the others"},
		{partition, 3, 3, 3, true, statefulset.StageComplete, "3 of 3 pods are updated and available"},
		{
			"updateStrategy: {rollingUpdate: {partition: 2147483647}}", 1, 0, 1,
			true, statefulset.StagePartitioned, "0 of 1 pods are updated; the partition holds back the others",
		},
		{"replicas: 3, updateStrategy: {type: Recreate}", 2, 0, 2, false, statefulset.StageUpdating, "0 of 3 pods are updated; under Recreate no more are made until the others have gone"},
		{onDelete, 3, 2, 3, false, statefulset.StageOnDelete, "2 of 3 pods are updated; under OnDelete the others wait to be deleted"},
		{onDelete, 3, 3, 3, true, statefulset.StageComplete, "3 of 3 pods are updated and available"},
	}
	for _, test := range tests {
		set := web(t, test.spec)
		set.Status.Replicas, set.Status.UpdatedReplicas, set.Status.AvailableReplicas = test.pods, test.updated, test.available
		want := statefulset.Progress{Done: test.done, Stage: test.stage, Message: test.message}
		if got := must(set.Progress()); got != want {
			t.Errorf("{%s}: got %+v, want %+v", test.spec, got, want)
		}
	}
}

func TestProgressDistrustsCountsThatLookComplete(t *testing.T) {
	type set = statefulset.StatefulSet
	tests := []struct {
		reason string
		change func(*set)
		want   statefulset.Stage
	}{
		{"no status yet", func(s *set) { s.Status = statefulset.Status{} }, statefulset.StageUnobserved},
		{"a stale status", func(s *set) { s.Generation, s.Status.ObservedGeneration = 2, 1 }, statefulset.StageUnobserved},
		{"a set being deleted", func(s *set) { s.DeletionTimestamp = &metav1.Time{Time: now} }, statefulset.StageDeleting},
	}
	for _, test := range tests {
		s := web(t, "replicas: 0")
		test.change(s)
		if got := must(s.Progress()); got.Done || got.Stage != test.want {
			t.Errorf("%s: got %+v", test.reason, got)
		}
	}
}
