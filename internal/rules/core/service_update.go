package core

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// keepAllocations fills in what the server has allocated and an update leaves out.
func keepAllocations(spec, old *corev1.ServiceSpec) {
	addressed := !isExternalName(spec) && !isExternalName(old)
	if addressed {
		rules.Fill(&spec.ClusterIP, old.ClusterIP)
	}
	// A client that knows only clusterIP leaves clusterIPs out, or as they were.
	if len(spec.ClusterIPs) == 0 && (addressed || spec.ClusterIP == old.ClusterIP) {
		spec.ClusterIPs = slices.Clone(old.ClusterIPs)
	}
	if spec.ClusterIP != old.ClusterIP && slices.Equal(spec.ClusterIPs, old.ClusterIPs) {
		spec.ClusterIPs = nil
		listClusterIP(spec)
	}

	if AllocatesNodePorts(spec) && AllocatesNodePorts(old) {
		keepNodePorts(spec, old)
	}
	if HasHealthCheck(spec) && HasHealthCheck(old) {
		rules.Fill(&spec.HealthCheckNodePort, old.HealthCheckNodePort)
	}
}

// keepNodePorts goes by the ports' names, and passes over a node port that another port now asks for.
func keepNodePorts(spec, old *corev1.ServiceSpec) {
	asked, byName := nodePortsOf(spec), map[string]int32{}
	for _, port := range old.Ports {
		byName[port.Name] = port.NodePort
	}
	for i, port := range spec.Ports {
		if had := byName[port.Name]; !asked.Has(had) {
			rules.Fill(&spec.Ports[i].NodePort, had)
		}
	}
}

// dropFieldsOfOldType clears the fields that only the old type of Service takes, unless
// the update changes them: then they are errors.
func dropFieldsOfOldType(service *corev1.Service, old *corev1.ServiceSpec) {
	spec := &service.Spec
	if !isExternalName(old) && isExternalName(spec) {
		if slices.Equal(spec.ClusterIPs, old.ClusterIPs) {
			spec.ClusterIP, spec.ClusterIPs = "", nil
		}
		if slices.Equal(spec.IPFamilies, old.IPFamilies) {
			spec.IPFamilies = nil
		}
		dropIfSame(&spec.IPFamilyPolicy, old.IPFamilyPolicy)
	}
	if hasNodePorts(old) && !hasNodePorts(spec) && nodePortsOf(old).IsSuperset(nodePortsOf(spec)) {
		for i := range spec.Ports {
			spec.Ports[i].NodePort = 0
		}
	}
	if HasHealthCheck(old) && !HasHealthCheck(spec) && spec.HealthCheckNodePort == old.HealthCheckNodePort {
		spec.HealthCheckNodePort = 0
	}
	if isExternallyAccessible(old) && !isExternallyAccessible(spec) && spec.ExternalTrafficPolicy == old.ExternalTrafficPolicy {
		spec.ExternalTrafficPolicy = ""
	}
	if isLoadBalancer(old) && !isLoadBalancer(spec) {
		dropIfSame(&spec.AllocateLoadBalancerNodePorts, old.AllocateLoadBalancerNodePorts)
		dropIfSame(&spec.LoadBalancerClass, old.LoadBalancerClass)
	}
	if !isLoadBalancer(spec) {
		service.Status.LoadBalancer = corev1.LoadBalancerStatus{}
	}
}

func dropIfSame[T comparable](value **T, old *T) {
	if ptr.Equal(*value, old) {
		*value = nil
	}
}

func serviceUpdate(c *report.Collector, p *report.Path, spec, old *corev1.ServiceSpec) {
	if !isExternalName(spec) && !isExternalName(old) {
		keepAddresses(c, p, spec, old)
	}
	if isLoadBalancer(spec) && isLoadBalancer(old) {
		rules.Immutable(c, p.Child("loadBalancerClass"), spec.LoadBalancerClass, old.LoadBalancerClass)
	}
	if p := p.Child("healthCheckNodePort"); HasHealthCheck(spec) && HasHealthCheck(old) && old.HealthCheckNodePort != 0 {
		rules.ForbidChange(c, p, spec.HealthCheckNodePort, old.HealthCheckNodePort)
	}
}

// keepAddresses lets a Service gain or lose a second address, but not exchange one.
func keepAddresses(c *report.Collector, p *report.Path, spec, old *corev1.ServiceSpec) {
	// An address that was left to the server could be any, but it is not "None".
	if len(old.ClusterIPs) == 0 && isHeadless(spec) {
		rules.Immutable(c, p.OddIndex(addressElement(spec), 0), corev1.ClusterIPNone, "(allocated)")
	}
	for i := range min(len(spec.ClusterIPs), len(old.ClusterIPs)) {
		rules.Immutable(c, p.OddIndex(addressElement(spec), i), spec.ClusterIPs[i], old.ClusterIPs[i])
	}
	if !isHeadless(spec) && !isHeadless(old) && len(spec.IPFamilies) > 0 && len(old.IPFamilies) > 0 {
		rules.Immutable(c, p.Child("ipFamilies").Index(0), spec.IPFamilies[0], old.IPFamilies[0])
	}
}

// inheritService copies what keepAllocations does not: the families that the server
// chose, and the finalizer of the controller of load balancers.
func inheritService(desired, live *corev1.Service) {
	meta.InheritFinalizer(&desired.Finalizers, live.Finalizers, "service.kubernetes.io/load-balancer-cleanup")
	if spec := &desired.Spec; len(spec.IPFamilies) == 0 && bothPreferDualStack(spec, &live.Spec) {
		spec.IPFamilies = slices.Clone(live.Spec.IPFamilies)
	}
}
