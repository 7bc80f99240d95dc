// Package replicaset makes the decisions of the ReplicaSet controller.
package replicaset

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/server/controllers/internal/plan"
	"github.com/kuberules/kuberules/internal/value/podstate"
	"github.com/kuberules/kuberules/internal/value/quantity"
)

// Scale creates or deletes pods until the set has as many active ones as it wants. related are
// the pods of all sets of the same Deployment: those that crowd a node go first.
func Scale(set *appsv1.ReplicaSet, pods, related []*corev1.Pod) (step plan.Step) {
	if set.DeletionTimestamp != nil {
		return step
	}
	active, wanted := plan.Filter(pods, podstate.Active), max(int(ptr.Deref(set.Spec.Replicas, 1)), 0)
	for range min(wanted-len(active), plan.MaxBurst) {
		step.Write(plan.Create, plan.NewPod(&set.Spec.Template, set, appsv1.SchemeGroupVersion.WithKind("ReplicaSet")), "the set has %d of %d pods", len(active), wanted)
	}
	if surplus := min(len(active)-wanted, plan.MaxBurst); surplus > 0 {
		crowd := map[string]int{}
		for _, pod := range plan.Filter(related, podstate.Active) {
			crowd[pod.Spec.NodeName]++
		}
		rank := func(a, b *corev1.Pod) int {
			return cmp.Or(cmp.Compare(deletionCost(a), deletionCost(b)), cmp.Compare(crowd[b.Spec.NodeName], crowd[a.Spec.NodeName]))
		}
		for _, pod := range plan.LeastValuableFirst(active, rank)[:surplus] {
			step.Write(plan.Delete, pod, "the set has %d pods, and wants %d", len(active), wanted)
		}
	}
	return step
}

func deletionCost(pod *corev1.Pod) int {
	cost, _ := strconv.Atoi(pod.Annotations[corev1.PodDeletionCost])
	return cost
}

// Status writes the set's status. refusal is the server's answer to [Scale], or nil.
func Status(on *feature.Set, set *appsv1.ReplicaSet, pods []*corev1.Pod, refusal error, now time.Time) (step plan.Step) {
	active, available := plan.Filter(pods, podstate.Active), plan.Availability{MinReadySeconds: set.Spec.MinReadySeconds, Now: now}
	wanted, fullLabels := ptr.Deref(set.Spec.Replicas, 1), labels.ValidatedSetSelector(set.Spec.Template.Labels)
	status := appsv1.ReplicaSetStatus{
		ObservedGeneration:   set.Generation,
		Replicas:             int32(len(active)),
		FullyLabeledReplicas: plan.Count(active, func(pod *corev1.Pod) bool { return fullLabels.Matches(labels.Set(pod.Labels)) }),
		ReadyReplicas:        plan.Count(active, podstate.Ready),
		AvailableReplicas:    plan.Count(active, available.Has),
		Conditions:           slices.Clone(set.Status.Conditions),
	}
	if on.On(feature.DeploymentReplicaSetTerminatingReplicas) {
		status.TerminatingReplicas = ptr.To(plan.Count(pods, podstate.Terminating))
	}

	isFailure := func(c appsv1.ReplicaSetCondition) bool { return c.Type == appsv1.ReplicaSetReplicaFailure }
	if refusal == nil {
		status.Conditions = slices.DeleteFunc(status.Conditions, isFailure)
	} else if !slices.ContainsFunc(status.Conditions, isFailure) {
		failure := appsv1.ReplicaSetCondition{
			Type: appsv1.ReplicaSetReplicaFailure, Status: corev1.ConditionTrue, LastTransitionTime: plan.Stamp(now),
			Reason: "FailedCreate", Message: refusal.Error(),
		}
		if status.Replicas > wanted {
			failure.Reason = "FailedDelete"
		}
		status.Conditions = append(status.Conditions, failure)
	}

	if !quantity.DeepEqual(&status, &set.Status) {
		next := *set
		next.Status = status
		step.Write(plan.UpdateStatus, &next, "replicas %d, ready %d, available %d", status.Replicas, status.ReadyReplicas, status.AvailableReplicas)
	}
	if status.AvailableReplicas < wanted && set.DeletionTimestamp == nil {
		step.Wait("%d of %d pods are available", status.AvailableReplicas, wanted)
	}
	step.WakeAt(available.Next(active))
	return step
}
