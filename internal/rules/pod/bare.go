package pod

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/release/newer"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
)

// What the rules of the kind Pod need beside those of a template.

// ValidateAnnotations checks a Pod's annotations alone, as an update of its status does.
func ValidateAnnotations(c *report.Collector, template, old *corev1.PodTemplateSpec) {
	host := Host{Bare: true}
	k := newChecker(c, host, template, ReviewOld(c, nil, host, old))
	k.annotations(report.Root("metadata").Child("annotations"), template.Annotations)
}

// refusesClaims reports whether this is a mirror pod with claims, which it cannot have.
func (k *checker) refusesClaims(annotations map[string]string) bool {
	_, mirror := annotations[corev1.MirrorPodAnnotationKey]
	return mirror && len(k.spec.ResourceClaims) > 0 && k.On(feature.MirrorPodClaimsRefused)
}

func (k *checker) acceptResourceClaims() {
	k.resourceClaims = sets.New[string]()
	for _, claim := range k.spec.ResourceClaims {
		k.resourceClaims.Insert(claim.Name)
	}
}

func (k *checker) noTokens(p *report.Path) {
	for i := range k.spec.Volumes {
		if projected := k.spec.Volumes[i].Projected; projected != nil {
			for j, source := range projected.Sources {
				if source.ServiceAccountToken != nil {
					k.Forbidden(p.Index(i).Child("projected").Child("sources").Index(j).Child("serviceAccountToken"),
						"the pod has no account to make a token for: set serviceAccountName")
				}
			}
		}
	}
}

// DefaultProtocols gives each HTTP request of the probes and hooks at p its protocol,
// which is above the k8s.io/api floor. A template gets none.
func DefaultProtocols(fields *newer.Fields, p *report.Path, spec *corev1.PodSpec) {
	fill := func(p *report.Path, action *corev1.HTTPGetAction) {
		if action != nil {
			rules.DefaultNewer(fields, p.Child("httpGet").Child("protocol"), feature.H2CContainerProbe, "HTTP1")
		}
	}
	for at, container := range containers(spec) {
		p, hooks := p.Child(at.role.field()).Index(at.index), ptr.Deref(container.Lifecycle, corev1.Lifecycle{})
		fill(p.Child("livenessProbe"), ptr.Deref(container.LivenessProbe, corev1.Probe{}).HTTPGet)
		fill(p.Child("readinessProbe"), ptr.Deref(container.ReadinessProbe, corev1.Probe{}).HTTPGet)
		fill(p.Child("startupProbe"), ptr.Deref(container.StartupProbe, corev1.Probe{}).HTTPGet)
		fill(p.Child("lifecycle").Child("postStart"), ptr.Deref(hooks.PostStart, corev1.LifecycleHandler{}).HTTPGet)
		fill(p.Child("lifecycle").Child("preStop"), ptr.Deref(hooks.PreStop, corev1.LifecycleHandler{}).HTTPGet)
	}
}
