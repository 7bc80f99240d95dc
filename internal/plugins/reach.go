package plugins

import (
	"strings"
	"sync"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	nodev1 "k8s.io/api/node/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kuberules/kuberules/internal/kinds"
)

// Reach is the part of an install that the plugins must check because it has some object.
// A larger one includes the smaller.
type Reach int

// The reaches.
const (
	Nothing Reach = iota
	// Itself is for an object that a plugin can refuse without any other.
	Itself
	// PodsAndClaims are those of the install, and of its workloads.
	PodsAndClaims
	Everything
)

// kindReach is the reach of a kind's objects, or if onlyIf is set, of those that it accepts.
type kindReach struct {
	reach  Reach
	onlyIf func(metav1.Object) bool
}

var reaches = sync.OnceValue(func() map[schema.GroupKind]kindReach {
	return map[schema.GroupKind]kindReach{
		{Group: admissionregistrationv1.GroupName, Kind: "ValidatingAdmissionPolicyBinding"}: {reach: Everything},
		{Group: admissionregistrationv1.GroupName, Kind: "MutatingAdmissionPolicyBinding"}:   {reach: Everything},

		{Group: schedulingv1.GroupName, Kind: "PriorityClass"}: {reach: PodsAndClaims},
		{Group: nodev1.GroupName, Kind: "RuntimeClass"}:        {reach: PodsAndClaims},

		{Kind: "ResourceQuota"}:         {reach: Everything},
		{Kind: "LimitRange"}:            {reach: PodsAndClaims},
		{Kind: "Namespace"}:             {reach: PodsAndClaims, onlyIf: hasPodSecurityLabel},
		{Kind: "ServiceAccount"}:        {reach: PodsAndClaims, onlyIf: mayLimitSecrets},
		{Kind: "Pod"}:                   {reach: Itself},
		{Kind: "PersistentVolumeClaim"}: {reach: Itself},
	}
})

// ReachOf returns the reach of an object, which may be the zero value.
func ReachOf(obj kinds.Object) Reach {
	if obj.Kind == nil || obj.Typed == nil {
		return Nothing
	}
	row := reaches()[obj.Kind.GroupKind()]
	if row.onlyIf != nil && !row.onlyIf(obj.Typed) {
		return Nothing
	}
	return row.reach
}

func hasPodSecurityLabel(namespace metav1.Object) bool {
	for key := range namespace.GetLabels() {
		if strings.HasPrefix(key, "pod-security.kubernetes.io/") {
			return true
		}
	}
	return false
}

func mayLimitSecrets(account metav1.Object) bool {
	_, annotated := account.GetAnnotations()[mountableSecrets]
	return annotated
}
