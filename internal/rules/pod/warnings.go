package pod

import (
	"cmp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/value/lists"
)

// Warn gives the server's warnings for the template at p.
func Warn(c *report.Collector, p *report.Path, template *corev1.PodTemplateSpec) {
	spec, at := &template.Spec, p.Child("spec")
	warnAnnotations(c, p.Child("metadata").Child("annotations"), template)
	warnScheduling(c, at, spec)
	warnVolumes(c, at.Child("volumes"), spec.Volumes)
	warnHosts(c, at, spec)
	warnPullSecrets(c, at.Child("imagePullSecrets"), spec.ImagePullSecrets)
	rules.WarnFractions(c, at.Child("overhead"), spec.Overhead, corev1.ResourceMemory, corev1.ResourceEphemeralStorage)
	for place, container := range containers(spec) {
		p := at.Child(place.role.field()).Index(place.index)
		r := &container.Resources
		rules.WarnFractions(c, p.Child("resources").Child("limits"), r.Limits, corev1.ResourceMemory, corev1.ResourceEphemeralStorage)
		rules.WarnFractions(c, p.Child("resources").Child("requests"), r.Requests, corev1.ResourceMemory, corev1.ResourceEphemeralStorage)
		warnEnv(c, p.Child("env"), container.Env)
	}
	warnPorts(c, at, spec)
	if seconds := ptr.Deref(spec.TerminationGracePeriodSeconds, 0); seconds < 0 {
		c.Warn(report.NegativeGracePeriod, at.Child("terminationGracePeriodSeconds"), "%d is taken as 1: use 0 or more", seconds)
	}
}

func warnAnnotations(c *report.Collector, p *report.Path, template *corev1.PodTemplateSpec) {
	annotations := template.Annotations
	if !anyKey(annotations, func(key string) bool { return strings.Contains(key, ".kubernetes.io/") }) {
		return
	}
	warned := map[string]bool{} // containers may share a name where the spec goes unchecked
	warn := func(key, replacement string) {
		if _, ok := annotations[key]; ok && !warned[key] {
			warned[key] = true
			c.Warn(report.DeprecatedAnnotation, p.Key(key), "this annotation is obsolete: use the field %s", replacement)
		}
	}
	warn("scheduler.alpha.kubernetes.io/critical-pod", "priorityClassName")
	warn("security.alpha.kubernetes.io/sysctls", "securityContext.sysctls")
	warn("security.alpha.kubernetes.io/unsafe-sysctls", "securityContext.sysctls")

	ofPod := cmp.Or(template.Spec.SecurityContext, &corev1.PodSecurityContext{})
	if ofPod.SeccompProfile == nil {
		warn(seccompOfPod, "securityContext.seccompProfile")
	}
	for _, container := range containers(&template.Spec) {
		own := cmp.Or(container.SecurityContext, &corev1.SecurityContext{})
		if own.SeccompProfile == nil {
			warn(seccompPrefix+container.Name, "securityContext.seccompProfile")
		}
		differs := ofPod.AppArmorProfile != nil && annotatedProfile(annotations[appArmorPrefix+container.Name]) != appArmorField(ofPod.AppArmorProfile)
		if own.AppArmorProfile == nil && (ofPod.AppArmorProfile == nil || (differs && c.On(feature.AppArmorMismatchWarning))) {
			warn(appArmorPrefix+container.Name, "securityContext.appArmorProfile")
		}
	}
}

func anyKey(annotations map[string]string, matches func(string) bool) bool {
	for key := range annotations {
		if matches(key) {
			return true
		}
	}
	return false
}

func warnHosts(c *report.Collector, p *report.Path, spec *corev1.PodSpec) {
	var seen lists.Seen[string]
	for i, alias := range spec.HostAliases {
		p := p.Child("hostAliases").Index(i).Child("ip")
		if seen.Again(alias.IP) {
			c.Warn(report.RepeatedHostAlias, p, "%q is listed already: put its host names in one entry", alias.IP)
		}
		c.WarnIPSpelling(p, alias.IP)
	}
	if spec.DNSConfig != nil {
		for i, server := range spec.DNSConfig.Nameservers {
			c.WarnIPSpelling(p.Child("dnsConfig").Child("nameservers").Index(i), server)
		}
	}
}

func warnPullSecrets(c *report.Collector, p *report.Path, secrets []corev1.LocalObjectReference) {
	seen := map[string]bool{}
	for i, secret := range secrets {
		if seen[secret.Name] {
			c.Warn(report.PullSecretName, p.Index(i).Child("name"), "%q is listed already: remove one", secret.Name)
		}
		if secret.Name == "" {
			c.Warn(report.PullSecretName, p.Index(i).Child("name"), "the name is empty: name a Secret, or remove the entry")
		}
		seen[secret.Name] = true
	}
}

func warnEnv(c *report.Collector, p *report.Path, variables []corev1.EnvVar) {
	seen := map[string]bool{}
	for i := range variables {
		variable := &variables[i]
		if !seen[variable.Name] {
			seen[variable.Name] = true
			continue
		}
		// PATH="$(PATH):/opt" builds on the earlier value, and is meant.
		self := "$(" + variable.Name + ")"
		if variable.ValueFrom != nil || variable.Value == self || !strings.Contains(variable.Value, self) {
			c.Warn(report.HiddenEnv, p.Index(i), "%q is set a second time, and kubectl apply may lose either entry: remove one", variable.Name)
		}
	}
}
