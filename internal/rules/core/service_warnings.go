package core

import (
	"net/netip"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
)

func warnService(c *report.Collector, service, old *corev1.Service) {
	spec, p := &service.Spec, report.Root("spec")
	if _, ok := service.Annotations[corev1.DeprecatedAnnotationTopologyAwareHints]; ok {
		c.Warn(report.DeprecatedAnnotation, report.Root("metadata").Child("annotations").Key(corev1.DeprecatedAnnotationTopologyAwareHints).ReportedAt(nil),
			"the annotation %s is deprecated: use %s", corev1.DeprecatedAnnotationTopologyAwareHints, corev1.AnnotationTopologyMode)
	}
	if len(spec.ExternalIPs) > 0 && !isHeadless(spec) && !isExternalName(spec) && c.On(feature.ExternalIPsWarning) {
		c.Warn(report.DeprecatedValue, p.Child("externalIPs").ReportedAt(nil), "spec.externalIPs is deprecated: use a load balancer or node ports")
	}
	if ptr.Deref(spec.TrafficDistribution, "") == corev1.ServiceTrafficDistributionPreferClose && c.On(feature.PreferCloseWarning) {
		c.Warn(report.DeprecatedValue, p.Child("trafficDistribution"), "PreferClose has been renamed: write %s", corev1.ServiceTrafficDistributionPreferSameZone)
	}
	warnIgnoredFields(c, spec)
	warnServiceAddresses(c, p, spec)
	if hasNodePorts(spec) {
		adviseOnNodePorts(c, spec, old)
	}
}

func warnIgnoredFields(c *report.Collector, spec *corev1.ServiceSpec) {
	ignored := func(name, service string) {
		c.Warn(report.IgnoredField, report.Root("spec").Child(name).ReportedAt(nil), "spec.%s has no effect on %s: remove it", name, service)
	}
	if isHeadless(spec) && c.On(feature.HeadlessServiceWarnings) {
		if spec.LoadBalancerIP != "" {
			ignored("loadBalancerIP", "a headless Service")
		}
		if len(spec.ExternalIPs) > 0 {
			ignored("externalIPs", "a headless Service")
		}
		if spec.SessionAffinity != corev1.ServiceAffinityNone {
			ignored("sessionAffinity", "a headless Service")
		}
	}
	if isExternalName(spec) && len(spec.ExternalIPs) > 0 {
		ignored("externalIPs", "a Service of type ExternalName")
	}
	if !isExternalName(spec) && spec.ExternalName != "" {
		ignored("externalName", "a Service whose type is not ExternalName")
	}
}

func warnServiceAddresses(c *report.Collector, p *report.Path, spec *corev1.ServiceSpec) {
	for i, ip := range spec.ClusterIPs {
		if ip != corev1.ClusterIPNone {
			warnServiceIP(c, p.Child("clusterIPs").Index(i), ip)
		}
	}
	for i, ip := range spec.ExternalIPs {
		warnServiceIP(c, p.Child("externalIPs").Index(i), ip)
	}
	if spec.LoadBalancerIP != "" {
		warnServiceIP(c, p.Child("loadBalancerIP"), spec.LoadBalancerIP)
	}
	for i, cidr := range spec.LoadBalancerSourceRanges {
		warnSourceRange(c, p.Child("loadBalancerSourceRanges").Index(i), cidr)
	}
}

// warnServiceIP also knows the warnings that Services had before other kinds had any.
func warnServiceIP(c *report.Collector, p *report.Path, ip string) {
	if c.On(feature.IPSpellingWarnings) {
		c.WarnIPSpelling(p, ip)
	} else if addr, err := netip.ParseAddr(ip); err != nil || addr.String() != ip {
		c.Warn(report.IPSpelling, p, "%q is not an address in its canonical form, and programs disagree on others: correct it", ip)
	}
}

func warnSourceRange(c *report.Collector, p *report.Path, cidr string) {
	if c.On(feature.IPSpellingWarnings) {
		c.WarnCIDRSpelling(p, cidr)
	} else if prefix, err := netip.ParsePrefix(cidr); err != nil || prefix.String() != cidr {
		c.Warn(report.IPSpelling, p, "%q is not a range in its canonical form, and programs disagree on others: correct it", cidr)
	}
}
