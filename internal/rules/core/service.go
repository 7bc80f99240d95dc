package core

import (
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
	"github.com/kuberules/kuberules/internal/value/lists"
)

const maxAffinitySeconds = 24 * 60 * 60

// Service returns the rules of that kind. What the server would allocate stays unset.
func Service() rules.Kind[*corev1.Service] {
	return rules.Kind[*corev1.Service]{
		Meta: serviceMeta,
		Write: rules.Write[*corev1.Service]{
			Default:  defaultService,
			Prepare:  prepareService,
			Validate: validateService,
			Warn:     warnService,
			Store:    func(c *report.Collector, service, _ *corev1.Service) { defaultOnRead(&c.Features, &service.Spec) },
		},
		Storage: rules.Storage[*corev1.Service]{
			Settle: allocateClusterIP,
		},
		Diff: rules.Diff[*corev1.Service]{
			Inherit: inheritService,
		},
		Status: &rules.Status[*corev1.Service]{
			Copy:     func(to, from *corev1.Service) { to.Status = from.Status },
			Prepare:  prepareServiceStatus,
			Validate: validateServiceStatus,
			Warn:     warnServiceStatus,
		},
	}
}

func serviceMeta(on *feature.Set) meta.Kind {
	kind := meta.Kind{Name: meta.LetterLabel, Namespaced: true, FixedName: on.On(feature.KeptServiceNames)}
	if on.On(feature.RelaxedServiceNameValidation) {
		kind.Name = meta.Label
	}
	return kind
}

func isExternalName(spec *corev1.ServiceSpec) bool {
	return spec.Type == corev1.ServiceTypeExternalName
}

func isLoadBalancer(spec *corev1.ServiceSpec) bool {
	return spec.Type == corev1.ServiceTypeLoadBalancer
}

func isHeadless(spec *corev1.ServiceSpec) bool {
	return len(spec.ClusterIPs) == 1 && spec.ClusterIPs[0] == corev1.ClusterIPNone
}

func hasNodePorts(spec *corev1.ServiceSpec) bool {
	return spec.Type == corev1.ServiceTypeNodePort || isLoadBalancer(spec)
}

// isExternallyAccessible reports whether traffic can come from outside the cluster.
func isExternallyAccessible(spec *corev1.ServiceSpec) bool {
	return hasNodePorts(spec) || (spec.Type == corev1.ServiceTypeClusterIP && len(spec.ExternalIPs) > 0)
}

// HasHealthCheck reports whether a Service has a healthCheckNodePort.
func HasHealthCheck(spec *corev1.ServiceSpec) bool {
	return isLoadBalancer(spec) && spec.ExternalTrafficPolicy == corev1.ServiceExternalTrafficPolicyLocal
}

// validateService leaves out the cluster IPs and their families: prepareService has checked them.
func validateService(c *report.Collector, service, old *corev1.Service) {
	spec, p := &service.Spec, report.Root("spec")
	report.OneOf(c, p.Child("type"), spec.Type,
		corev1.ServiceTypeClusterIP, corev1.ServiceTypeNodePort, corev1.ServiceTypeLoadBalancer, corev1.ServiceTypeExternalName)
	switch {
	case isExternalName(spec):
		checkExternalName(c, p, spec)
	case hasNodePorts(spec) && isHeadless(spec):
		c.Invalid(p.OddIndex(addressElement(spec), 0), corev1.ClusterIPNone, "a Service of type %s cannot be headless: remove clusterIP, or use the type ClusterIP", spec.Type)
	}
	servicePorts(c, p.Child("ports"), spec)
	meta.Labels(c, p.Child("selector"), spec.Selector)
	sessionAffinity(c, p, spec)
	trafficPolicies(c, p, spec)
	balancerFields(c, p, service, old)
	topologyAnnotations(c, service.Annotations)

	var kept lists.Index[string]
	if old != nil {
		kept = lists.IndexOf(old.Spec.ExternalIPs)
		serviceUpdate(c, p, spec, &old.Spec)
	} else if AllocatesNodePorts(spec) {
		repeatedAllocations(c, p.Child("ports"), spec)
	}
	for i, ip := range spec.ExternalIPs {
		c.RoutableIP(p.Child("externalIPs").Index(i), ip, &kept)
	}
}

func checkExternalName(c *report.Collector, p *report.Path, spec *corev1.ServiceSpec) {
	const noAddress = "a Service of type ExternalName has no address of its own: remove this"
	if len(spec.ClusterIPs) > 0 {
		c.Forbidden(p.Odd(addressList(spec)), noAddress)
	}
	if len(spec.IPFamilies) > 0 {
		c.Forbidden(p.Child("ipFamilies"), noAddress)
	}
	if spec.IPFamilyPolicy != nil {
		c.Forbidden(p.Child("ipFamilyPolicy"), noAddress)
	}
	if name := strings.TrimSuffix(spec.ExternalName, "."); c.Present(p.Child("externalName"), name, "the DNS name that the Service stands for") {
		c.DNSSubdomain(p.Child("externalName"), name)
	}
}

func sessionAffinity(c *report.Collector, p *report.Path, spec *corev1.ServiceSpec) {
	report.OneOf(c, p.Child("sessionAffinity"), spec.SessionAffinity, corev1.ServiceAffinityNone, corev1.ServiceAffinityClientIP)
	if spec.SessionAffinity == corev1.ServiceAffinityClientIP {
		seconds := *spec.SessionAffinityConfig.ClientIP.TimeoutSeconds
		c.InRange(p.Child("sessionAffinityConfig").Child("clientIP").Child("timeoutSeconds"), int64(seconds), 1, maxAffinitySeconds)
	}
}

func trafficPolicies(c *report.Collector, p *report.Path, spec *corev1.ServiceSpec) {
	if external, p := spec.ExternalTrafficPolicy, p.Child("externalTrafficPolicy"); isExternallyAccessible(spec) {
		report.OneOf(c, p, external, corev1.ServiceExternalTrafficPolicyCluster, corev1.ServiceExternalTrafficPolicyLocal)
	} else if external != "" {
		c.Invalid(p, string(external), "no traffic comes from outside without node ports, a load balancer or externalIPs: remove this")
	}
	report.NilOrOneOf(c, p.Child("internalTrafficPolicy"), spec.InternalTrafficPolicy,
		corev1.ServiceInternalTrafficPolicyCluster, corev1.ServiceInternalTrafficPolicyLocal)

	distributions := []string{corev1.ServiceTrafficDistributionPreferClose, corev1.ServiceTrafficDistributionPreferSameZone, corev1.ServiceTrafficDistributionPreferSameNode}
	if !c.On(feature.PreferSameTrafficDistribution) {
		distributions = distributions[:1]
	}
	report.NilOrOneOf(c, p.Child("trafficDistribution"), spec.TrafficDistribution, distributions...)
}

func topologyAnnotations(c *report.Collector, annotations map[string]string) {
	const key, formerKey = corev1.AnnotationTopologyMode, corev1.DeprecatedAnnotationTopologyAwareHints
	if former, ok := annotations[formerKey]; ok {
		if mode, ok := annotations[key]; ok && mode != former {
			c.Invalid(report.Root("metadata").Child("annotations").Key(key), mode, "%s says %q: remove that annotation", formerKey, former)
		}
	}
}
