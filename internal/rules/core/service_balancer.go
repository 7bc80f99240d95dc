package core

import (
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/value/lists"
)

const onlyLoadBalancer = "only a Service of type LoadBalancer takes this: remove it, or change the type"

func balancerFields(c *report.Collector, p *report.Path, service, old *corev1.Service) {
	spec := &service.Spec
	if spec.AllocateLoadBalancerNodePorts != nil && !isLoadBalancer(spec) {
		c.Forbidden(p.Child("allocateLoadBalancerNodePorts"), onlyLoadBalancer)
	}
	switch class := spec.LoadBalancerClass; {
	case class == nil:
	case isLoadBalancer(spec):
		c.QualifiedName(p.Child("loadBalancerClass"), *class)
	default:
		c.Forbidden(p.Child("loadBalancerClass"), onlyLoadBalancer)
	}
	switch number, p := spec.HealthCheckNodePort, p.Child("healthCheckNodePort"); {
	case number == 0:
	case HasHealthCheck(spec):
		c.PortNumber(p, number)
	default:
		c.Invalid(p, number, "only a load balancer with the externalTrafficPolicy Local has one: remove it")
	}

	// The field hides the annotation.
	if len(spec.LoadBalancerSourceRanges) > 0 {
		sourceRanges(c, p.Odd(report.SourceRanges), spec, old)
	} else if _, ok := service.Annotations[corev1.AnnotationLoadBalancerSourceRangesKey]; ok {
		annotatedSourceRanges(c, service, old)
	}
}

func sourceRanges(c *report.Collector, p *report.Path, spec *corev1.ServiceSpec, old *corev1.Service) {
	if !isLoadBalancer(spec) {
		c.Forbidden(p, onlyLoadBalancer)
	}
	var kept lists.Index[string]
	if old != nil {
		kept = lists.IndexOf(lists.Map(old.Spec.LoadBalancerSourceRanges, strings.TrimSpace))
	}
	for i, cidr := range spec.LoadBalancerSourceRanges {
		c.CIDR(p.Index(i), strings.TrimSpace(cidr), &kept)
	}
}

func annotatedSourceRanges(c *report.Collector, service, old *corev1.Service) {
	const key = corev1.AnnotationLoadBalancerSourceRangesKey
	p, list := report.Root("metadata").Child("annotations").Key(key), service.Annotations[key]
	if !isLoadBalancer(&service.Spec) {
		c.Forbidden(p, onlyLoadBalancer)
	}
	if strings.TrimSpace(list) == "" || (old != nil && old.Annotations[key] == list) {
		return
	}
	for cidr := range strings.SplitSeq(list, ",") {
		c.CIDR(p, strings.TrimSpace(cidr), nil)
	}
}
