package pod

import (
	"math"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/report"
)

// checker applies the rules to one template.
type checker struct {
	*report.Collector
	spec *corev1.PodSpec

	// These come from the [Host].
	claims            []corev1.PersistentVolumeClaim
	name              string
	bare, ownIdentity bool

	oldReview OldReview
	// reviewing is set while the template is the old one, whose legacy faults past is to learn.
	reviewing bool

	// volumes holds the volumes that have no fault; only they can be mounted.
	volumes        map[string]volumeUse
	isEmptyDir     map[string]bool
	resourceClaims sets.Set[string]
}

func newChecker(c *report.Collector, host Host, template *corev1.PodTemplateSpec, oldReview OldReview) checker {
	return checker{Collector: c, spec: &template.Spec, claims: host.Claims, name: host.Name, bare: host.Bare, ownIdentity: host.OwnIdentity, oldReview: oldReview}
}

// podSpec checks the spec of the template at p.
func (k *checker) podSpec(p *report.Path, annotations map[string]string) {
	spec := p.Child("spec")
	k.allVolumes(spec.Child("volumes"), p.Parent().Child("volumeClaimTemplates"))
	if k.bare && k.refusesClaims(annotations) {
		k.acceptResourceClaims() // as barePod refuses them all
	} else {
		k.podResourceClaims(spec.Child("resourceClaims"))
	}
	k.allContainers(spec)
	k.podResources(spec)
	k.lifetime(spec)
	k.identity(spec)
	k.dns(spec)
	k.scheduling(spec)
	k.group(spec)
	k.hostNamespaces(spec)
	k.podSecurity(spec.Child("securityContext"), k.spec.SecurityContext)
	k.operatingSystem(spec)
	if !k.bare || !k.oldReview.exists {
		k.profilesAgree(spec, annotations)
	}
}

func (k *checker) lifetime(p *report.Path) {
	report.EmptyOrOneOf(k.Collector, p.Child("restartPolicy"), k.spec.RestartPolicy,
		corev1.RestartPolicyAlways, corev1.RestartPolicyOnFailure, corev1.RestartPolicyNever)
	if seconds := k.spec.ActiveDeadlineSeconds; seconds != nil {
		k.InRange(p.Child("activeDeadlineSeconds"), *seconds, 1, math.MaxInt32)
	}
	for i, gate := range k.spec.ReadinessGates {
		k.QualifiedName(p.Child("readinessGates").Index(i).Child("conditionType"), string(gate.ConditionType))
	}
}

func (k *checker) identity(p *report.Path) {
	spec := k.spec
	if spec.ServiceAccountName != "" {
		k.DNSSubdomain(p.Child("serviceAccountName"), spec.ServiceAccountName)
	} else if spec.DeprecatedServiceAccount != "" {
		k.DNSSubdomain(p.Odd(report.AccountAlias), spec.DeprecatedServiceAccount)
	}
	if spec.Hostname != "" && !k.ownIdentity {
		k.DNSLabel(p.Child("hostname"), spec.Hostname)
	}
	if spec.Subdomain != "" && !k.ownIdentity {
		k.DNSLabel(p.Child("subdomain"), spec.Subdomain)
	}
	if spec.HostnameOverride != nil {
		k.hostnameOverride(p.Child("hostnameOverride"), *spec.HostnameOverride)
	}
}

func (k *checker) hostnameOverride(p *report.Path, name string) {
	const limit = 64
	if ptr.Deref(k.spec.SetHostnameAsFQDN, false) || k.spec.HostNetwork {
		k.Forbidden(p, "setHostnameAsFQDN and hostNetwork decide the host name themselves: remove them, or this")
	}
	if len(name) > limit {
		k.TooLong(p, len(name), limit)
	}
	k.DNSSubdomain(p, name)
}
