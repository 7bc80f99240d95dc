package statefulset

import (
	"cmp"
	"fmt"
)

// Progress says how far the rollout or scaling of a set has come.
type Progress struct {
	// Done says that the controller has nothing left to do or wait for: Stage is
	// [StageComplete] or [StagePartitioned].
	Done  bool
	Stage Stage
	// Message gives the numbers behind Stage.
	Message string
}

// Stage is the main reason why a rollout is or is not done.
type Stage string

const (
	// StageDeleting means that the set is being deleted, so no rollout goes on.
	StageDeleting Stage = "Deleting"
	// StageUnobserved means that the status is older than the spec.
	StageUnobserved Stage = "Unobserved"
	// StageScaling means that there are too many pods or too few.
	StageScaling Stage = "Scaling"
	// StageUpdating means that the controller has pods left to replace.
	StageUpdating Stage = "Updating"
	// StageOnDelete means that outdated pods stay until someone deletes them.
	StageOnDelete Stage = "OnDelete"
	// StageUnavailable means that the right pods exist, but not all are available.
	StageUnavailable Stage = "Unavailable"
	// StagePartitioned means that only the pods below the partition are outdated.
	StagePartitioned Stage = "Partitioned"
	// StageComplete means that every pod is updated and available.
	StageComplete Stage = "Complete"
)

// Progress reports from the set's status alone whether its rollout is finished,
// and if not, why. A status holds only counts, so it cannot show which pods are
// the updated ones, or that ordinals.start has moved; [Plan] looks at the pods.
func (s *StatefulSet) Progress() (Progress, error) {
	c, err := readSpec(s, anyCluster())
	if err != nil {
		return Progress{}, err
	}
	status := &s.Status
	if err := cmp.Or(
		notNegative("status.replicas", int64(status.Replicas)),
		notNegative("status.observedGeneration", status.ObservedGeneration),
		countOf("status.updatedReplicas", status.UpdatedReplicas, status.Replicas),
		countOf("status.availableReplicas", status.AvailableReplicas, status.Replicas),
	); err != nil {
		return Progress{}, err
	}
	switch {
	case s.DeletionTimestamp != nil:
		return progress(StageDeleting, "the set is being deleted"), nil
	case status.ObservedGeneration == 0 && status.UpdateRevision == "":
		return progress(StageUnobserved, "the controller has not seen the set yet"), nil
	case status.ObservedGeneration < s.Generation:
		return progress(StageUnobserved, "the status is of generation %d, and the spec of %d", status.ObservedGeneration, s.Generation), nil
	}
	return c.progressOf(status), nil
}

func (c *settings) progressOf(status *Status) Progress {
	pods, updated := int64(status.Replicas), int64(status.UpdatedReplicas)
	kept := min(c.partition, c.replicas)
	switch {
	case pods > c.replicas:
		return progress(StageScaling, "%d pods exist, and replicas is %d", pods, c.replicas)
	case pods > updated && c.onDelete:
		return progress(StageOnDelete, "%d of %d pods are updated; under OnDelete the others wait to be deleted", updated, c.replicas)
	case pods > updated && c.recreate:
		return progress(StageUpdating, "%d of %d pods are updated; under Recreate no more are made until the others have gone", updated, c.replicas)
	case pods > updated+kept:
		return progress(StageUpdating, "%d of %d pods are updated", updated, c.replicas-kept)
	case pods < c.replicas:
		return progress(StageScaling, "%d of %d pods exist", pods, c.replicas)
	case status.AvailableReplicas < status.Replicas:
		return progress(StageUnavailable, "%d of %d pods are available", status.AvailableReplicas, pods)
	case updated < pods:
		return progress(StagePartitioned, "%d of %d pods are updated; the partition holds back the others", updated, pods)
	}
	return progress(StageComplete, "%d of %d pods are updated and available", updated, pods)
}

func progress(stage Stage, format string, args ...any) Progress {
	return Progress{Done: stage == StageComplete || stage == StagePartitioned, Stage: stage, Message: fmt.Sprintf(format, args...)}
}

func countOf(path string, count, replicas int32) error {
	if count < 0 || count > replicas {
		return fmt.Errorf("%s: must be from 0 to status.replicas (%d), not %d", path, replicas, count)
	}
	return nil
}
