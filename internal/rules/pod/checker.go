// Package pod holds the rules for pod templates and claim templates, a file for
// each group of fields.
//
// The rules read a template that may not have been defaulted, so each takes an
// unset field for its default. They expect the fields behind disabled feature
// gates to be gone: see [Drop].
package pod

import (
	"math"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// Checker applies the rules to one template.
type Checker struct {
	*report.Collector
	// Claims are a StatefulSet's claim templates. Each stands for a volume.
	Claims []corev1.PersistentVolumeClaim
	// OwnIdentity is set where a controller overwrites hostname and subdomain.
	OwnIdentity bool
	// Forgiven are the faults to pass over, and Seen those that were found.
	Forgiven, Seen Legacy

	spec *corev1.PodSpec
	// volumes holds the volumes that have no fault; only they can be mounted.
	volumes        map[string]volumeUse
	isEmptyDir     map[string]bool
	resourceClaims sets.Set[string]
}

// Metadata checks the labels and annotations of the template at p.
func (k *Checker) Metadata(p *report.Path, template *corev1.PodTemplateSpec) {
	k.spec = &template.Spec
	metadata := p.Odd(report.TemplateMetadata)
	meta.Labels(k.Collector, metadata.Child("labels"), template.Labels)
	meta.Annotations(k.Collector, metadata.Child("annotations"), template.Annotations)
	k.annotations(metadata.Child("annotations"), template.Annotations)
}

// Spec checks the spec of the template at p. claims is the path of k.Claims.
func (k *Checker) Spec(p, claims *report.Path, template *corev1.PodTemplateSpec) {
	k.spec = &template.Spec
	spec := p.Child("spec")
	k.allVolumes(spec.Child("volumes"), claims)
	k.podResourceClaims(spec.Child("resourceClaims"))
	k.allContainers(spec)
	k.podResources(spec)
	k.lifetime(spec)
	k.identity(spec)
	k.dns(spec)
	k.scheduling(spec)
	k.hostNamespaces(spec)
	k.podSecurity(spec.Child("securityContext"), k.spec.SecurityContext)
	k.operatingSystem(spec)
	k.profilesAgree(spec, template.Annotations)
}

func (k *Checker) lifetime(p *report.Path) {
	report.EmptyOrOneOf(k.Collector, p.Child("restartPolicy"), k.spec.RestartPolicy,
		corev1.RestartPolicyAlways, corev1.RestartPolicyOnFailure, corev1.RestartPolicyNever)
	if seconds := k.spec.ActiveDeadlineSeconds; seconds != nil {
		k.InRange(p.Child("activeDeadlineSeconds"), *seconds, 1, math.MaxInt32)
	}
	for i, gate := range k.spec.ReadinessGates {
		k.QualifiedName(p.Child("readinessGates").Index(i).Child("conditionType"), string(gate.ConditionType))
	}
}

func (k *Checker) identity(p *report.Path) {
	spec := k.spec
	if spec.ServiceAccountName != "" {
		k.DNSSubdomain(p.Child("serviceAccountName"), spec.ServiceAccountName)
	} else if spec.DeprecatedServiceAccount != "" {
		k.DNSSubdomain(p.Odd(report.AccountAlias), spec.DeprecatedServiceAccount)
	}
	if spec.Hostname != "" && !k.OwnIdentity {
		k.DNSLabel(p.Child("hostname"), spec.Hostname)
	}
	if spec.Subdomain != "" && !k.OwnIdentity {
		k.DNSLabel(p.Child("subdomain"), spec.Subdomain)
	}
	if spec.HostnameOverride != nil {
		k.hostnameOverride(p.Child("hostnameOverride"), *spec.HostnameOverride)
	}
}

// member is one field of a struct in which at most one may be set.
type member struct {
	name string
	set  bool
}

// chosen returns the first member that is set, or "", and forbids the others.
func (k *Checker) chosen(p *report.Path, members ...member) string {
	first := ""
	for _, m := range members {
		switch {
		case !m.set:
		case first == "":
			first = m.name
		default:
			k.Forbidden(p.Odd(report.SecondMember(m.name)), "%s is set already: keep only one of the two", first)
		}
	}
	return first
}

// forbid reports each member that is set.
func (k *Checker) forbid(p *report.Path, reason string, members ...member) {
	for _, m := range members {
		if m.set {
			k.Forbidden(p.Child(m.name), "%s: remove it", reason)
		}
	}
}

// need reports each member that is not set.
func (k *Checker) need(p *report.Path, members ...member) {
	for _, m := range members {
		if !m.set {
			k.Required(p.Child(m.name), "give a value for %s", m.name)
		}
	}
}

func countSet(set ...bool) int {
	count := 0
	for _, isSet := range set {
		if isSet {
			count++
		}
	}
	return count
}
