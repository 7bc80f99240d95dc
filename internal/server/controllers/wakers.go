package controllers

import (
	"maps"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/server/controllers/internal/daemonset"
	"github.com/kuberules/kuberules/internal/server/controllers/internal/job"
	"github.com/kuberules/kuberules/internal/server/controllers/internal/kubelet"
	"github.com/kuberules/kuberules/internal/server/controllers/internal/plan"
	"github.com/kuberules/kuberules/internal/value/lists"
	"github.com/kuberules/kuberules/internal/value/podstate"
)

// waker leads from a change to the objects that a row must look at again.
type waker struct {
	// kind is that of the object that changes, or the zero value for any.
	kind schema.GroupKind
	// find is asked about the object as it was and as it is.
	find finder
	// when narrows the changes. One of its arguments is nil if the object comes or goes.
	when func(old, next rules.Object) bool
}

// finder may return objects that do not exist, or that are not of the controller's kind.
type finder func(c *controller, changed kinds.Object) []ref

// isEnding holds for an object that has gone, is being deleted, or is a pod that has finished.
func isEnding(_, next rules.Object) bool {
	pod, isPod := next.(*corev1.Pod)
	return next == nil || next.GetDeletionTimestamp() != nil || isPod && podstate.Finished(pod)
}

// stillExists holds for all but a removal. A DaemonSet learns of a deleted node only when its pod goes too.
func stillExists(_, next rules.Object) bool { return next != nil }

func relabelled(old, next rules.Object) bool {
	return old == nil || next == nil || !maps.Equal(old.GetLabels(), next.GetLabels())
}

func isJobEnding(old, next rules.Object) bool {
	return isEnding(old, next) || job.Outcome(next.(*batchv1.Job)) != nil
}

func refsOf(entries []*entry) []ref {
	return lists.Map(entries, func(e *entry) ref { return refOf(e.Object) })
}

func allOfKind(c *controller, _ kinds.Object) []ref { return refsOf(c.cache.index[ofKind(c.kind)]) }

func allWaiting(c *controller, _ kinds.Object) []ref {
	return slices.SortedFunc(maps.Keys(c.waits), ref.compare)
}

func itsNamespace(c *controller, changed kinds.Object) []ref {
	return []ref{{c.kind, "", changed.Typed.GetNamespace()}}
}

func sameName(c *controller, changed kinds.Object) []ref {
	return []ref{{c.kind, changed.Typed.GetNamespace(), changed.Typed.GetName()}}
}

func itsService(c *controller, slice kinds.Object) []ref {
	return []ref{{c.kind, slice.Typed.GetNamespace(), slice.Typed.GetLabels()[discoveryv1.LabelServiceName]}}
}

func itsController(_ *controller, changed kinds.Object) []ref {
	if controller := metav1.GetControllerOfNoCopy(changed.Typed); controller != nil {
		return []ref{{kindOf(*controller), changed.Typed.GetNamespace(), controller.Name}}
	}
	return nil
}

func selectingIt(c *controller, changed kinds.Object) []ref {
	return refsOf(c.cache.selecting(c.kind, changed.Typed))
}

// controllerOrAdopters finds an object's controller, or those that might adopt an orphan.
func controllerOrAdopters(c *controller, changed kinds.Object) []ref {
	if controller := itsController(c, changed); controller != nil {
		return controller
	}
	return selectingIt(c, changed)
}

func itsDeployment(c *controller, pod kinds.Object) []ref {
	if controller := itsController(c, pod); controller != nil {
		if set := c.cache.find(controller[0]); set.Typed != nil {
			return itsController(c, set)
		}
	}
	return nil
}

// setsByNameSuffix finds the sets data-db and db from the name data-db-0.
func setsByNameSuffix(c *controller, changed kinds.Object) (found []ref) {
	for rest := ordinalPrefix(changed.Typed.GetName()); rest != ""; _, rest, _ = strings.Cut(rest, "-") {
		found = append(found, ref{c.kind, changed.Typed.GetNamespace(), rest})
	}
	return found
}

func setsForNode(c *controller, node kinds.Object) []ref {
	if !c.on.On(feature.NodeWakesOnlyForPods) {
		return allOfKind(c, node)
	}
	return plan.Filter(allOfKind(c, node), func(r ref) bool {
		set := daemonSets.get(c.cache, r.namespace, r.name)
		state := daemonset.State{Set: set, Pods: pods.controlledBy(c.cache, set), Nodes: []*corev1.Node{node.Typed.(*corev1.Node)}}
		return daemonset.NeedsChange(state)
	})
}

func dependentsOf(c *controller, changed kinds.Object) []ref {
	return refsOf(c.cache.index[ownedBy(changed.Typed.GetUID())])
}

// waitingOwners finds the owners that are being deleted.
func waitingOwners(c *controller, changed kinds.Object) (found []ref) {
	for _, reference := range changed.Typed.GetOwnerReferences() {
		if owner := c.cache.owner(reference, changed.Typed.GetNamespace()); owner.Typed != nil && owner.Typed.GetDeletionTimestamp() != nil {
			found = append(found, refOf(owner))
		}
	}
	return found
}

func dependentPods(c *controller, changed kinds.Object) []ref {
	return refsOf(c.cache.index[needing(changed.Kind.Kind, changed.Typed.GetNamespace(), changed.Typed.GetName())])
}

func podsOnNode(c *controller, node kinds.Object) []ref {
	return refsOf(c.cache.index[onNode(node.Typed.GetName(), "")])
}

func claimsOf(_ *controller, changed kinds.Object) []ref {
	pod := changed.Typed.(*corev1.Pod)
	return lists.Map(kubelet.Needs(pod), func(need kubelet.Need) ref { return refOfNeed(pod, need) })
}

func refOfNeed(pod *corev1.Pod, need kubelet.Need) ref {
	return ref{schema.GroupKind{Kind: need.Kind}, pod.Namespace, need.Name}
}
