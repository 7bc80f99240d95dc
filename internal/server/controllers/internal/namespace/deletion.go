package namespace

import (
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/server/controllers/internal/plan"
	"github.com/kuberules/kuberules/internal/value/podstate"
)

// Empty deletes the content of a namespace that is being deleted.
func Empty(on *feature.Set, content []rules.Object) (step plan.Step) {
	if pods := awaitedPods(on, content); len(pods) > 0 {
		content = pods
	}
	for _, obj := range content {
		if obj.GetDeletionTimestamp() == nil {
			step.Delete(obj, metav1.DeletePropagationBackground, "its namespace is being deleted")
		}
	}
	return step
}

// awaitedPods returns the pods, if all else waits for them to go.
func awaitedPods(on *feature.Set, content []rules.Object) []rules.Object {
	return plan.Filter(content, func(obj rules.Object) bool {
		_, isPod := obj.(*corev1.Pod)
		return isPod && on.On(feature.OrderedNamespaceDeletion)
	})
}

// Finish says in the status what is left after [Empty], and lets the namespace go once nothing is.
func Finish(on *feature.Set, ns *corev1.Namespace, content []rules.Object, refusal error, now time.Time) (step plan.Step) {
	var names, finalizers []string
	pods := awaitedPods(on, content)
	if len(pods) > 0 {
		content = pods
	}
	for _, obj := range content {
		names = append(names, obj.GetObjectKind().GroupVersionKind().Kind+" "+obj.GetName())
		finalizers = append(finalizers, obj.GetFinalizers()...)
	}
	slices.Sort(finalizers)
	remaining := fmt.Sprintf("%d objects remain, such as %s", len(names), strings.Join(names[:min(len(names), 3)], ", "))

	next, reported := ns.DeepCopy(), len(pods) == 0 // a cluster reports nothing of the pods that it waits for
	for _, c := range []struct {
		name             corev1.NamespaceConditionType
		holds            bool
		ifFalse, ifTrue  string
		messageIfItHolds string
	}{
		{name: corev1.NamespaceDeletionDiscoveryFailure, ifFalse: "ResourcesDiscovered"},
		{name: corev1.NamespaceDeletionGVParsingFailure, ifFalse: "ParsedGroupVersions"},
		{corev1.NamespaceDeletionContentFailure, refusal != nil, "ContentDeleted", "ContentDeletionFailed", fmt.Sprint(refusal)},
		{corev1.NamespaceContentRemaining, reported && len(names) > 0, "ContentRemoved", "SomeResourcesRemain", remaining},
		{corev1.NamespaceFinalizersRemaining, reported && len(finalizers) > 0, "ContentHasNoFinalizers", "SomeFinalizersRemain", "these finalizers hold objects: " + strings.Join(slices.Compact(finalizers), ", ")},
	} {
		condition := podstate.FindOrAdd(&next.Status.Conditions, func(other corev1.NamespaceCondition) bool { return other.Type == c.name })
		if status := plan.Status(c.holds); condition.Status != status {
			condition.Type, condition.Status, condition.LastTransitionTime = c.name, status, plan.Stamp(now)
		}
		if condition.Reason, condition.Message = c.ifFalse, ""; c.holds {
			condition.Reason, condition.Message = c.ifTrue, c.messageIfItHolds
		}
	}

	switch {
	case !slices.Equal(next.Status.Conditions, ns.Status.Conditions):
		step.Write(plan.UpdateStatus, next, "%d objects remain", len(names))
	case len(names) == 0:
		next.Spec.Finalizers = slices.DeleteFunc(next.Spec.Finalizers, func(name corev1.FinalizerName) bool { return name == corev1.FinalizerKubernetes })
		step.Write(plan.Finalize, next, "it is empty")
	}
	if len(names) > 0 {
		step.Wait("it is being deleted, and %s", remaining)
	}
	return step
}
