package reapply

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/options"
	"github.com/kuberules/kuberules/internal/request"
)

// installed returns what a cluster holds some time after old was applied to it.
func installed(old *unstructured.Unstructured, next kinds.Object, opts options.Set) (kinds.Object, error) {
	if old.GetUID() != "" || old.GetResourceVersion() != "" {
		return request.Copy(old, &opts)
	}
	stored, _, err := apply(old, nil, defaultManager, opts)
	if err != nil && !apierrors.IsInvalid(err) {
		stored, err = create(old, opts)
	}
	if err != nil {
		return kinds.Object{}, err
	}
	settle(stored, next, bindClaim)
	settle(stored, next, allocateClusterIP)
	return stored, nil
}

func create(obj *unstructured.Unstructured, opts options.Set) (kinds.Object, error) {
	req, err := request.New(request.Create, obj, nil, opts)
	if err != nil {
		return kinds.Object{}, err
	}
	_, err = req.Admit()
	return req.Object, err
}

// settle lets fill add what a running cluster does and a dry run does not, to objects of its type.
func settle[P any](stored, next kinds.Object, fill func(stored, next P)) {
	s, isStored := stored.Typed.(P)
	if n, isNext := next.Typed.(P); isStored && isNext {
		fill(s, n)
	}
}

// bindClaim matters because only a bound claim can grow.
func bindClaim(claim, _ *corev1.PersistentVolumeClaim) {
	claim.Status.Phase, claim.Status.Capacity = corev1.ClaimBound, claim.Spec.Resources.Requests.DeepCopy()
}

// These addresses are reserved for documentation, so no Service has them.
const standInV4, standInV6 = "192.0.2.1", "2001:db8::1"

// withoutStandIns keeps errors from naming an address that no file has.
func withoutStandIns(errs field.ErrorList) field.ErrorList {
	const words = "an allocated address"
	replacer := strings.NewReplacer(strconv.Quote(standInV4), words, strconv.Quote(standInV6), words)
	for _, err := range errs {
		err.Detail = replacer.Replace(err.Detail)
	}
	return errs
}

// allocateClusterIP matters because a Service with an address cannot become headless.
// An address that the next version names is taken for the one that was allocated.
func allocateClusterIP(service, next *corev1.Service) {
	spec := &service.Spec
	if spec.ClusterIP != "" || spec.Type == corev1.ServiceTypeExternalName {
		return
	}
	if len(spec.IPFamilies) == 0 {
		spec.IPFamilies = slices.Clone(next.Spec.IPFamilies)
	}
	spec.ClusterIP = standInV4
	if len(spec.IPFamilies) > 0 && spec.IPFamilies[0] == corev1.IPv6Protocol {
		spec.ClusterIP = standInV6
	}
	if next.Spec.ClusterIP != corev1.ClusterIPNone {
		spec.ClusterIP = cmp.Or(next.Spec.ClusterIP, spec.ClusterIP)
	}
	spec.ClusterIPs = []string{spec.ClusterIP}
	if len(next.Spec.ClusterIPs) > 0 && next.Spec.ClusterIPs[0] != corev1.ClusterIPNone {
		spec.ClusterIP, spec.ClusterIPs = next.Spec.ClusterIPs[0], slices.Clone(next.Spec.ClusterIPs)
	}
}
