package recorder

import (
	"fmt"
	"net/http"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
)

// planClaim is a claim named "<template>-<pod>". An owner is "set", "pod" or "other",
// after "earlier " if it has another uid, and after "weak " if it is no controller.
type planClaim struct {
	Name        string   `json:"name"`
	Terminating bool     `json:"terminating,omitempty"`
	Owners      []string `json:"owners,omitempty"`
}

const earlierUID types.UID = "earlier"

func (p *plane) createClaim(set *appsv1.StatefulSet, c planClaim, podUIDs map[string]types.UID) error {
	claim := corev1.PersistentVolumeClaim{Spec: set.Spec.VolumeClaimTemplates[0].Spec}
	claim.Name, claim.Finalizers = c.Name, []string{"example.com/hold"}
	_, pod, _ := strings.Cut(c.Name, "-")
	for _, text := range c.Owners {
		text, weak := strings.CutPrefix(text, "weak ")
		text, earlier := strings.CutPrefix(text, "earlier ")
		ref, ok := map[string]metav1.OwnerReference{
			"set":   {APIVersion: "apps/v1", Kind: "StatefulSet", Name: set.Name, UID: set.UID},
			"pod":   {APIVersion: "v1", Kind: "Pod", Name: pod, UID: podUIDs[pod]},
			"other": {APIVersion: "v1", Kind: "ConfigMap", Name: "other", UID: "other"},
		}[text]
		if !ok {
			return fmt.Errorf("%s: %q is no owner", c.Name, text)
		}
		if earlier {
			ref.UID = earlierUID
		}
		ref.Controller = ptr.To(!weak)
		claim.OwnerReferences = append(claim.OwnerReferences, ref)
	}
	claims := core(set.Namespace, "persistentvolumeclaims")
	if err := p.Call(http.MethodPost, claims, claim, nil); err != nil || !c.Terminating {
		return err
	}
	return p.Call(http.MethodDelete, claims+"/"+c.Name, nil, nil)
}

// planClaims returns the claims of a namespace, sorted by name.
func (p *plane) planClaims(namespace string) (claims []planClaim, err error) {
	items, err := list[metav1.PartialObjectMetadata](p, core(namespace, "persistentvolumeclaims"))
	for _, item := range items {
		claim := planClaim{Name: item.Name, Terminating: item.DeletionTimestamp != nil}
		for _, ref := range item.OwnerReferences {
			text := map[string]string{"StatefulSet": "set", "Pod": "pod", "ConfigMap": "other"}[ref.Kind]
			if ref.UID == earlierUID {
				text = "earlier " + text
			}
			if !ptr.Deref(ref.Controller, false) {
				text = "weak " + text
			}
			claim.Owners = append(claim.Owners, text)
		}
		claims = append(claims, claim)
	}
	return claims, err
}
