package scheduler

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberules/kuberules/internal/server/controllers/internal/plan"
)

// InitialNodes creates node-1 to node-3, each in a zone of its own.
func InitialNodes() (step plan.Step) {
	for i, zone := range []string{"zone-a", "zone-b", "zone-c"} {
		name := fmt.Sprint("node-", i+1)
		size := corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("64"), corev1.ResourceMemory: resource.MustParse("256Gi"), corev1.ResourcePods: resource.MustParse("10k")}
		step.Write(plan.Create, &corev1.Node{
			ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{
				corev1.LabelHostname: name, corev1.LabelOSStable: "linux", corev1.LabelArchStable: "amd64",
				corev1.LabelTopologyRegion: "region", corev1.LabelTopologyZone: zone,
			}},
			Status: corev1.NodeStatus{Capacity: size, Allocatable: size, Addresses: []corev1.NodeAddress{
				{Type: corev1.NodeInternalIP, Address: fmt.Sprint("192.0.2.", i+1)}, {Type: corev1.NodeHostName, Address: name},
			}},
		}, "the cluster starts with it")
	}
	return step
}

// Join makes a new node ready. A test may write another Ready condition afterwards.
func Join(node *corev1.Node, now time.Time) (step plan.Step) {
	next := node.DeepCopy()
	i := slices.IndexFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool { return c.Type == corev1.NodeReady })
	next.Spec.Taints = slices.DeleteFunc(next.Spec.Taints, func(t corev1.Taint) bool { return t.Key == corev1.TaintNodeNotReady })
	switch {
	case i < 0:
		next.Status.Conditions = append(next.Status.Conditions, corev1.NodeCondition{
			Type: corev1.NodeReady, Status: corev1.ConditionTrue, Reason: "KubeletReady", LastHeartbeatTime: plan.Stamp(now), LastTransitionTime: plan.Stamp(now),
		})
		step.Write(plan.UpdateStatus, next, "it is ready")
	case node.Status.Conditions[i].Status == corev1.ConditionTrue && len(next.Spec.Taints) < len(node.Spec.Taints):
		step.Write(plan.Update, next, "it is ready, and loses the taint that says otherwise")
	}
	return step
}
