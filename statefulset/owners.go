package statefulset

import (
	"errors"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"
)

// ClaimOwners returns the owner references that the controller gives an existing
// claim of one of its pods: those of [StatefulSet.ClaimsFor], beside any others that
// the claim has. A claim that names an earlier set or pod of the same name stays as it
// is, for the garbage collector.
func (s *StatefulSet) ClaimOwners(claim *corev1.PersistentVolumeClaim, pod *corev1.Pod) ([]metav1.OwnerReference, error) {
	c, err := readNamed(s, anyCluster())
	if err != nil {
		return nil, err
	}
	if claim == nil || pod == nil {
		return nil, errors.New("the claim or the pod is nil")
	}
	ordinal, _, ours := c.parseOrdinal(pod.Name)
	if !ours {
		return nil, fmt.Errorf("%q is not the name of a pod of the set %q", pod.Name, c.name)
	}
	owners, _ := s.claimOwners(&c, claim, pod, ordinal)
	return (&metav1.ObjectMeta{OwnerReferences: owners}).DeepCopy().OwnerReferences, nil
}

// claimOwners may return the claim's own slice.
func (s *StatefulSet) claimOwners(c *settings, claim *corev1.PersistentVolumeClaim, pod metav1.Object, ordinal int64) (_ []metav1.OwnerReference, changed bool) {
	var wanted metav1.Object
	kind := setKind()
	switch {
	case c.whenScaled == Delete && !c.inRange(ordinal):
		wanted, kind = pod, corev1.SchemeGroupVersion.WithKind("Pod")
	case c.whenDeleted == Delete:
		wanted = s
	}
	isPod := refersToPod(pod.GetName())
	var others []metav1.OwnerReference
	ours, right := 0, false
	for _, ref := range claim.OwnerReferences {
		switch controller := ptr.Deref(ref.Controller, false); {
		case isPod(ref) && ref.UID != pod.GetUID(), s.isNamedBy(ref) && ref.UID != s.UID:
			return claim.OwnerReferences, false
		case isPod(ref), s.isNamedBy(ref):
			ours, right = ours+1, controller && ref.Kind == kind.Kind
		case controller:
			wanted, others = nil, append(others, ref)
		default:
			others = append(others, ref)
		}
	}
	switch {
	case wanted == nil:
		return others, ours > 0
	case ours == 1 && right:
		return claim.OwnerReferences, false
	}
	return append(others, *metav1.NewControllerRef(wanted, kind)), true
}

func setKind() schema.GroupVersionKind { return appsv1.SchemeGroupVersion.WithKind("StatefulSet") }

func (s *StatefulSet) isNamedBy(ref metav1.OwnerReference) bool {
	return ref.Kind == "StatefulSet" && ref.APIVersion == "apps/v1" && ref.Name == s.Name
}

func (s *StatefulSet) isOwner(ref metav1.OwnerReference) bool {
	return s.isNamedBy(ref) && ref.UID == s.UID
}

func refersToPod(name string) func(metav1.OwnerReference) bool {
	return func(ref metav1.OwnerReference) bool {
		return ref.Kind == "Pod" && ref.APIVersion == "v1" && ref.Name == name
	}
}
