package core

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
)

func defaultService(on *feature.Set, service *corev1.Service) {
	spec := &service.Spec
	rules.Fill(&spec.Type, corev1.ServiceTypeClusterIP)
	for i := range spec.Ports {
		port := &spec.Ports[i]
		rules.Fill(&port.Protocol, corev1.ProtocolTCP)
		if port.TargetPort == intstr.FromInt32(0) || port.TargetPort == intstr.FromString("") {
			port.TargetPort = intstr.FromInt32(port.Port)
		}
	}

	rules.Fill(&spec.SessionAffinity, corev1.ServiceAffinityNone)
	switch spec.SessionAffinity {
	case corev1.ServiceAffinityNone:
		spec.SessionAffinityConfig = nil
	case corev1.ServiceAffinityClientIP:
		rules.FillPointer(&spec.SessionAffinityConfig, corev1.SessionAffinityConfig{})
		rules.FillPointer(&spec.SessionAffinityConfig.ClientIP, corev1.ClientIPConfig{})
		rules.FillPointer(&spec.SessionAffinityConfig.ClientIP.TimeoutSeconds, corev1.DefaultClientIPServiceAffinitySeconds)
	}

	if isExternallyAccessible(spec) {
		rules.Fill(&spec.ExternalTrafficPolicy, corev1.ServiceExternalTrafficPolicyCluster)
	}
	if !isExternalName(spec) {
		rules.FillPointer(&spec.InternalTrafficPolicy, corev1.ServiceInternalTrafficPolicyCluster)
	}
	if isLoadBalancer(spec) {
		rules.FillPointer(&spec.AllocateLoadBalancerNodePorts, true)
		defaultIPModes(on, service.Status.LoadBalancer.Ingress)
	}
}

// prepareService does what the server does while it allocates addresses and node ports.
// A fault in them is the whole answer, as validation comes later.
func prepareService(c *report.Collector, service, old *corev1.Service) {
	spec := &service.Spec
	var before *corev1.ServiceSpec
	if old != nil {
		before = &old.Spec
		defaultOnRead(&c.Features, before)
		keepAllocations(spec, before)
	} else {
		listClusterIP(spec)
	}

	if !isExternalName(spec) {
		completeIPFamilies(c, spec, before)
	}
	if len(c.Errors) == 0 && hasNodePorts(spec) {
		if old == nil && AllocatesNodePorts(spec) {
			shareNodePorts(spec)
		}
		reserveNodePorts(c, spec, before)
	}

	var distribution *string
	if old != nil {
		distribution = before.TrafficDistribution
		dropFieldsOfOldType(service, before)
	}
	rules.DropDisabled(c, report.Root("spec").Child("trafficDistribution"), feature.ServiceTrafficDistribution, &spec.TrafficDistribution, distribution)
}

func listClusterIP(spec *corev1.ServiceSpec) {
	if spec.ClusterIP != "" && len(spec.ClusterIPs) == 0 {
		spec.ClusterIPs = []string{spec.ClusterIP}
	}
}

// defaultOnRead does what the server does whenever it takes a Service from its store. That
// also completes an old one that comes from a file.
func defaultOnRead(on *feature.Set, spec *corev1.ServiceSpec) {
	listClusterIP(spec)
	if isExternalName(spec) {
		spec.InternalTrafficPolicy = nil
	} else if len(spec.IPFamilies) == 0 {
		completeIPFamilies(&report.Collector{Features: *on}, spec, nil)
	}
}
