package pod

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuberules/kuberules/internal/report"
)

func (k *checker) podResourceClaims(p *report.Path) {
	if len(k.spec.ResourceClaims) == 0 {
		return
	}
	k.resourceClaims = sets.New[string]()
	for i, claim := range k.spec.ResourceClaims {
		p := p.Index(i)
		switch {
		case !k.Present(p.Child("name"), claim.Name, "the claim a name"):
		case k.resourceClaims.Has(claim.Name):
			k.Duplicate(p.Child("name"), claim.Name, "another claim has this name: rename one")
		default:
			k.DNSLabel(p.Child("name"), claim.Name)
			k.resourceClaims.Insert(claim.Name)
		}
		if (claim.ResourceClaimName == nil) == (claim.ResourceClaimTemplateName == nil) {
			k.Invalid(p, claim.Name, "give exactly one of resourceClaimName or resourceClaimTemplateName")
		}
		if name := claim.ResourceClaimName; name != nil {
			k.DNSSubdomain(p.Child("resourceClaimName"), *name)
		}
		if name := claim.ResourceClaimTemplateName; name != nil {
			k.DNSSubdomain(p.Child("resourceClaimTemplateName"), *name)
		}
	}
}

// claimUses checks a container's references to the pod's resource claims. Each is
// to a whole claim or to one of its requests, and they may not overlap.
func (k *checker) claimUses(p *report.Path, uses []corev1.ResourceClaim) {
	seen, touched := map[string]bool{}, map[string]bool{}
	for i, use := range uses {
		p := p.Index(i)
		if !k.Present(p, use.Name, "the name of one of the pod's resourceClaims") {
			continue
		}
		key := use.Name
		if use.Request != "" && !seen[use.Name] {
			key += "/" + use.Request
			k.DNSLabel(p.Child("request"), use.Request)
		}
		if seen[key] || (use.Request == "" && touched[use.Name]) {
			k.Duplicate(p, use.Name, "this overlaps an earlier entry: remove one")
		}
		claim, _, _ := strings.Cut(key, "/")
		seen[key], touched[claim] = true, true
		if !k.resourceClaims.Has(use.Name) {
			k.NotFound(p, use.Name, "name one of the pod's resourceClaims")
		}
	}
}
