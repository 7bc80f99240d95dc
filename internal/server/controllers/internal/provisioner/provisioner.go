// Package provisioner stands in for what a cloud provides: storage with room for any claim,
// and load balancers.
package provisioner

import (
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/server/controllers/internal/plan"
)

// protection keeps a claim for as long as a pod uses it.
const protection = "kubernetes.io/pvc-protection"

// DefaultClass creates the default StorageClass, whose claims can grow.
func DefaultClass() (step plan.Step) {
	step.Write(plan.Create, &storagev1.StorageClass{
		ObjectMeta:  metav1.ObjectMeta{Name: "standard", Annotations: map[string]string{"storageclass.kubernetes.io/is-default-class": "true"}},
		Provisioner: "example.com/provisioner", AllowVolumeExpansion: ptr.To(true),
	}, "the cluster starts with it")
	return step
}

// Claim binds a claim and lets its capacity follow a larger request. It lets a deleted one
// go once none of users, the pods that name it, may still run.
func Claim(claim *corev1.PersistentVolumeClaim, users []*corev1.Pod) (step plan.Step) {
	if plan.Finalizing(claim, protection) {
		for _, pod := range users {
			if pod.Spec.NodeName != "" || pod.Status.Phase == corev1.PodRunning {
				step.Wait("it is being deleted, and the pod %s uses it", pod.Name)
				return step
			}
		}
		step.Write(plan.Update, plan.WithoutFinalizers(claim, protection), "it is being deleted, and no pod uses it")
	}
	asked, bound := claim.Spec.Resources.Requests[corev1.ResourceStorage], claim.Status.Phase == corev1.ClaimBound
	if claim.DeletionTimestamp != nil || claim.Status.Phase == corev1.ClaimLost || bound && asked.Cmp(claim.Status.Capacity[corev1.ResourceStorage]) <= 0 {
		return step
	}
	next := *claim
	next.Status.Phase, next.Status.AccessModes = corev1.ClaimBound, claim.Spec.AccessModes
	next.Status.Capacity = corev1.ResourceList{corev1.ResourceStorage: asked}
	if bound {
		step.Write(plan.UpdateStatus, &next, "grown to %s", &asked)
	} else {
		step.Write(plan.UpdateStatus, &next, "bound, with %s", &asked)
	}
	return step
}

// LoadBalancer gives a Service of that type a host name, in a domain that never resolves.
// One with a loadBalancerClass is another controller's.
func LoadBalancer(service *corev1.Service) (step plan.Step) {
	if service.Spec.Type == corev1.ServiceTypeLoadBalancer && service.Spec.LoadBalancerClass == nil && len(service.Status.LoadBalancer.Ingress) == 0 {
		next := *service
		next.Status.LoadBalancer.Ingress = []corev1.LoadBalancerIngress{{Hostname: service.Name + "." + service.Namespace + ".invalid"}}
		step.Write(plan.UpdateStatus, &next, "it has a load balancer")
	}
	return step
}
