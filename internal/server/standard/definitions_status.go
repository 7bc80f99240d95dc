package standard

import (
	"fmt"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberules/kuberules/internal/kinds/custom"
	"github.com/kuberules/kuberules/internal/value/podstate"
)

// setCondition keeps the time of a condition whose status stays.
func setCondition(crd *custom.CRD, now metav1.Time, kind apiextensionsv1.CustomResourceDefinitionConditionType, holds bool, reason, message string) {
	status := apiextensionsv1.ConditionFalse
	if holds {
		status = apiextensionsv1.ConditionTrue
	}
	condition := podstate.FindOrAdd(&crd.Status.Conditions, func(c apiextensionsv1.CustomResourceDefinitionCondition) bool { return c.Type == kind })
	if condition.Status != status {
		condition.Type, condition.Status, condition.LastTransitionTime = kind, status, now
	}
	condition.Reason, condition.Message = reason, message
}

// checkApproval says whether a definition in one of Kubernetes' own groups names its review.
func checkApproval(crd *custom.CRD, now metav1.Time) {
	if !apihelpers.IsProtectedCommunityGroup(crd.Spec.Group) {
		return
	}
	state, _ := apihelpers.GetAPIApprovalState(crd.Annotations)
	reason := map[apihelpers.APIApprovalState]string{
		apihelpers.APIApproved:         "ApprovedAnnotation",
		apihelpers.APIApprovalBypassed: "UnapprovedAnnotation",
		apihelpers.APIApprovalMissing:  "MissingAnnotation",
		apihelpers.APIApprovalInvalid:  "InvalidAnnotation",
	}[state]
	const key = apiextensionsv1.KubeAPIApprovedAnnotation
	setCondition(crd, now, apiextensionsv1.KubernetesAPIApprovalPolicyConformant, state == apihelpers.APIApproved, reason, fmt.Sprintf("%s is %q", key, crd.Annotations[key]))
}

// acceptNames gives crd those of its names that no other definition of the group has. It is
// established once it has had them all.
func acceptNames(crd *custom.CRD, group []*custom.CRD, now metav1.Time) {
	var resources, kinds []string
	for _, other := range group {
		if names := other.Status.AcceptedNames; other.Name != crd.Name {
			resources = append(append(resources, names.Plural, names.Singular), names.ShortNames...)
			kinds = append(kinds, names.Kind, names.ListKind)
		}
	}
	const noConflicts = "NoConflicts"
	reason, message := noConflicts, "no other definition has these names"
	free := func(conflict string, taken []string, names ...string) bool {
		i := slices.IndexFunc(names, func(name string) bool { return slices.Contains(taken, name) })
		if i >= 0 {
			reason, message = conflict, fmt.Sprintf("another definition of the group has the name %q", names[i])
		}
		return i < 0
	}
	wanted, accepted := &crd.Spec.Names, &crd.Status.AcceptedNames
	if free("PluralConflict", resources, wanted.Plural) {
		accepted.Plural = wanted.Plural
	}
	if free("SingularConflict", resources, wanted.Singular) {
		accepted.Singular = wanted.Singular
	}
	if free("ShortNamesConflict", resources, wanted.ShortNames...) {
		accepted.ShortNames = wanted.ShortNames
	}
	if free("KindConflict", kinds, wanted.Kind) {
		accepted.Kind = wanted.Kind
	}
	if free("ListKindConflict", kinds, wanted.ListKind) {
		accepted.ListKind = wanted.ListKind
	}
	accepted.Categories = wanted.Categories

	setCondition(crd, now, apiextensionsv1.NamesAccepted, reason == noConflicts, reason, message)
	switch {
	case apihelpers.IsCRDConditionTrue(crd, apiextensionsv1.Established):
	case reason == noConflicts:
		setCondition(crd, now, apiextensionsv1.Established, true, "InitialNamesAccepted", "the kind is served")
	default:
		setCondition(crd, now, apiextensionsv1.Established, false, "NotAccepted", "the kind is served once it has all its names")
	}
}
