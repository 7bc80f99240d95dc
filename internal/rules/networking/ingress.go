package networking

import (
	"strings"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
	"github.com/kuberules/kuberules/internal/value/lists"
	"github.com/kuberules/kuberules/internal/value/names"
)

const classAnnotation = "kubernetes.io/ingress.class"

// Ingress returns the rules of that kind.
func Ingress() rules.Kind[*networkingv1.Ingress] {
	return rules.Kind[*networkingv1.Ingress]{
		Meta: meta.Kind{Namespaced: true, Generations: true}.Always,
		Write: rules.Write[*networkingv1.Ingress]{
			Validate: validateIngress,
			Warn:     warnIngress,
			Store:    storeIngress,
		},
		Status: &rules.Status[*networkingv1.Ingress]{
			Copy:     func(to, from *networkingv1.Ingress) { to.Status = from.Status },
			Validate: validateIngressStatus,
			Warn:     warnIngressStatus,
		},
	}
}

func validateIngress(c *report.Collector, ingress, old *networkingv1.Ingress) {
	spec, p, lenient := &ingress.Spec, report.Root("spec"), leniencyFor(c, old)
	if spec.DefaultBackend != nil {
		lenient.backend(c, p.Child("defaultBackend"), spec.DefaultBackend)
	} else if len(spec.Rules) == 0 {
		c.Invalid(p, field.OmitValueType{}, "give rules, a defaultBackend or both")
	}
	for i := range spec.Rules {
		lenient.rule(c, p.Child("rules").Index(i), &spec.Rules[i])
	}
	for i, tls := range spec.TLS {
		p := p.Child("tls").Index(i)
		for j, host := range tls.Hosts {
			hostPattern(c, p.Child("hosts").Index(j), host)
		}
		if tls.SecretName != "" && !lenient.secretNames {
			c.DNSSubdomain(p.Child("secretName"), tls.SecretName)
		}
	}

	if spec.IngressClassName == nil {
		return
	}
	c.DNSSubdomain(p.Child("ingressClassName"), *spec.IngressClassName)
	if class, ok := ingress.Annotations[classAnnotation]; ok && old == nil && class != *spec.IngressClassName {
		c.Invalid(report.Root("metadata").Child("annotations").Key(classAnnotation).ReportedAt(report.Root("annotations").Child(classAnnotation)),
			class, "spec.ingressClassName is %q: remove the annotation", *spec.IngressClassName)
	}
}

// leniency lists the rules that an update is spared, as the old Ingress breaks them.
type leniency struct {
	secretNames, wildcardRules bool
	// serviceNames may start with a digit.
	serviceNames bool
}

func leniencyFor(c *report.Collector, old *networkingv1.Ingress) leniency {
	lenient := leniency{serviceNames: c.On(feature.RelaxedServiceNameValidation)}
	if old == nil {
		return lenient
	}
	for _, tls := range old.Spec.TLS {
		lenient.secretNames = lenient.secretNames || (tls.SecretName != "" && !names.IsDNSSubdomain(tls.SecretName))
	}
	lenient.serviceNames = lenient.serviceNames || (c.On(feature.KeptDefaultServiceName) && startsWithDigit(old.Spec.DefaultBackend))
	for _, rule := range old.Spec.Rules {
		if rule.HTTP == nil {
			continue
		}
		if strings.Contains(rule.Host, "*") {
			scratch := c.Scratch()
			leniency{}.paths(&scratch, nil, rule.HTTP.Paths)
			lenient.wildcardRules = lenient.wildcardRules || len(scratch.Errors) > 0
		}
		for i := range rule.HTTP.Paths {
			lenient.serviceNames = lenient.serviceNames || (c.On(feature.KeptServiceNames) && startsWithDigit(&rule.HTTP.Paths[i].Backend))
		}
	}
	return lenient
}

func startsWithDigit(backend *networkingv1.IngressBackend) bool {
	return backend != nil && backend.Service != nil && names.IsDNSLabel(backend.Service.Name) && backend.Service.Name[0] <= '9'
}

func (lenient leniency) rule(c *report.Collector, p *report.Path, rule *networkingv1.IngressRule) {
	if rule.Host != "" {
		c.NotIP(p.Child("host"), rule.Host)
		hostPattern(c, p.Child("host"), rule.Host)
	}
	if rule.HTTP != nil && (!lenient.wildcardRules || !strings.Contains(rule.Host, "*")) {
		lenient.paths(c, p.Child("http").Child("paths"), rule.HTTP.Paths)
	}
}

// hostPattern requires a DNS name, whose first label may be a star.
func hostPattern(c *report.Collector, p *report.Path, host string) {
	if strings.Contains(host, "*") {
		c.Reasons(p, host, validation.IsWildcardDNS1123Subdomain(host))
	} else {
		c.DNSSubdomain(p, host)
	}
}

func warnIngress(c *report.Collector, ingress, old *networkingv1.Ingress) {
	if class, ok := ingress.Annotations[classAnnotation]; ok && old == nil && ingress.Spec.IngressClassName == nil {
		c.Warn(report.DeprecatedAnnotation, report.Root("metadata").Child("annotations").Key(classAnnotation).ReportedAt(nil),
			"the annotation %s is deprecated: set spec.ingressClassName to %q", classAnnotation, class)
	}
}

func storeIngress(_ *report.Collector, ingress, _ *networkingv1.Ingress) {
	for _, rule := range ingress.Spec.Rules {
		if rule.HTTP != nil {
			rules.NilIfEmpty(ingress, &rule.HTTP.Paths)
		}
	}
}

func validateIngressStatus(c *report.Collector, ingress, old *networkingv1.Ingress) {
	kept := lists.IndexOf(lists.Map(old.Status.LoadBalancer.Ingress, func(point networkingv1.IngressLoadBalancerIngress) string { return point.IP }))
	for i, point := range ingress.Status.LoadBalancer.Ingress {
		rules.LoadBalancerIngress(c, report.Root("status").Child("loadBalancer").Child("ingress").Index(i), point.IP, point.Hostname, &kept)
	}
}

func warnIngressStatus(c *report.Collector, ingress, _ *networkingv1.Ingress) {
	for i, point := range ingress.Status.LoadBalancer.Ingress {
		c.WarnIPSpelling(report.Root("status").Child("loadBalancer").Child("ingress").Index(i).OddKey(report.NoField, "ip"), point.IP)
	}
}
