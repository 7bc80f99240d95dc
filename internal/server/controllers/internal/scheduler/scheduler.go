// Package scheduler stands in for kube-scheduler, and for the nodes that it fills. It heeds
// labels, taints and required anti-affinity. Every node has room for any pod.
package scheduler

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuberules/kuberules/internal/server/controllers/internal/plan"
	"github.com/kuberules/kuberules/internal/value/podstate"
	"github.com/kuberules/kuberules/internal/value/quantity"
)

// Cluster is what the scheduler looks at.
type Cluster struct {
	Nodes []*corev1.Node
	// Node returns the one with a name, or nil.
	Node func(name string) *corev1.Node
	// Load returns the number of pods on a node, and Siblings the number that have the pod's controller.
	Load, Siblings func(node string) int
	// Selected returns the pods of a namespace that a selector matches.
	Selected func(namespace string, selector *metav1.LabelSelector) []*corev1.Pod
	// MissingClaim names a claim of the pod that is not bound, or is "".
	MissingClaim string
}

// Plan binds a pod that has no node: to the one with the fewest siblings, and then pods.
func Plan(pod *corev1.Pod, c Cluster, now time.Time) (step plan.Step) {
	if pod.Spec.NodeName != "" || !podstate.Active(pod) {
		return step
	}
	if len(pod.Spec.SchedulingGates) > 0 {
		step.Wait("it has the scheduling gate %s", pod.Spec.SchedulingGates[0].Name)
		return step
	}
	node, obstacle := c.choose(pod)
	if obstacle == "" {
		step.Write(plan.Bind, &corev1.Binding{
			ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Name, UID: pod.UID},
			Target:     corev1.ObjectReference{Kind: "Node", Name: node},
		}, "to %s", node)
		return step
	}
	step.Wait("it cannot be scheduled: %s", obstacle)
	next := pod.DeepCopy()
	podstate.SetCondition(&next.Status, corev1.PodCondition{Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: corev1.PodReasonUnschedulable, Message: obstacle}, plan.Stamp(now))
	if !quantity.DeepEqual(next.Status.Conditions, pod.Status.Conditions) {
		step.Write(plan.UpdateStatus, next, "%s", step.Waiting)
	}
	return step
}

func (c Cluster) choose(pod *corev1.Pod) (node, obstacle string) {
	if c.MissingClaim != "" {
		return "", "the claim " + c.MissingClaim + " is missing or not bound"
	}
	var fitting, objections []string
	avoided := c.avoidedDomains(pod)
	for _, node := range c.Nodes {
		if objection := objectionTo(node, pod, avoided); objection != "" {
			objections = append(objections, node.Name+" "+objection)
		} else {
			fitting = append(fitting, node.Name)
		}
	}
	if len(fitting) == 0 {
		return "", fmt.Sprintf("none of %d nodes fits: %s", len(c.Nodes), strings.Join(objections[:min(len(objections), 5)], "; "))
	}
	return slices.MinFunc(fitting, func(a, b string) int {
		return cmp.Or(cmp.Compare(c.Siblings(a), c.Siblings(b)), cmp.Compare(c.Load(a), c.Load(b)))
	}), ""
}

// objectionTo says why a node cannot take a pod, or returns "".
func objectionTo(node *corev1.Node, pod *corev1.Pod, avoided sets.Set[domain]) string {
	cordon := []corev1.Taint{{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule}}
	switch {
	case node.Spec.Unschedulable && HasUntoleratedTaint(pod, cordon, corev1.TaintEffectNoSchedule):
		return "is cordoned"
	case HasUntoleratedTaint(pod, node.Spec.Taints, corev1.TaintEffectNoSchedule, corev1.TaintEffectNoExecute):
		return "has a taint that the pod does not tolerate"
	case !Selects(pod, node):
		return "does not match the pod's nodeSelector or node affinity"
	}
	for key, value := range node.Labels {
		if avoided.Has(domain{key, value}) {
			return "is ruled out by the pod's anti-affinity"
		}
	}
	return ""
}

// domain is a topology domain: the nodes that have one label.
type domain struct{ key, value string }

// avoidedDomains returns those with a pod that the required anti-affinity of pod selects.
func (c Cluster) avoidedDomains(pod *corev1.Pod) sets.Set[domain] {
	if pod.Spec.Affinity == nil || pod.Spec.Affinity.PodAntiAffinity == nil {
		return nil
	}
	avoided := sets.New[domain]()
	for _, term := range pod.Spec.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution {
		namespaces := term.Namespaces
		if len(namespaces) == 0 {
			namespaces = []string{pod.Namespace}
		}
		for _, namespace := range namespaces {
			for _, other := range c.Selected(namespace, term.LabelSelector) {
				if node := c.Node(other.Spec.NodeName); node != nil && !podstate.Finished(other) && metav1.HasLabel(node.ObjectMeta, term.TopologyKey) {
					avoided.Insert(domain{term.TopologyKey, node.Labels[term.TopologyKey]})
				}
			}
		}
	}
	return avoided
}
