package kubelet

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/value/podstate"
)

// Need is an object without which a pod does not start.
type Need struct {
	Kind, Name string
	// Key is one that the ConfigMap or Secret must have, or "".
	Key string
	// Reason is that of the containers which wait for it.
	Reason string
}

// Needs returns what a pod mounts and then what its variables come from, except what is optional.
func Needs(pod *corev1.Pod) (needs []Need) {
	reasons := map[podstate.Use]string{podstate.Volume: "ContainerCreating", podstate.ProjectedVolume: "ContainerCreating", podstate.Env: "CreateContainerConfigError"}
	for _, ref := range podstate.References(&pod.Spec) {
		if reason := reasons[ref.Use]; reason != "" && !ref.Optional {
			needs = append(needs, Need{Kind: ref.Kind, Name: ref.Name, Reason: reason})
			for _, key := range ref.Keys {
				needs = append(needs, Need{ref.Kind, ref.Name, key, reason})
			}
		}
	}
	return needs
}

// MetBy reports whether obj, the object that n names, meets it. A claim must be bound.
func (n Need) MetBy(obj any) bool {
	var has bool
	switch obj := obj.(type) {
	case *corev1.PersistentVolumeClaim:
		return obj.DeletionTimestamp == nil && obj.Status.Phase == corev1.ClaimBound
	case *corev1.ConfigMap:
		if _, has = obj.Data[n.Key]; !has {
			_, has = obj.BinaryData[n.Key]
		}
	case *corev1.Secret:
		_, has = obj.Data[n.Key]
	default:
		return false
	}
	return has || n.Key == ""
}

func (n Need) String() string {
	if n.Key == "" {
		return "the " + n.Kind + " " + n.Name
	}
	return "the key " + n.Key + " of the " + n.Kind + " " + n.Name
}
