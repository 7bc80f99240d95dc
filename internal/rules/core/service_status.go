package core

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/value/lists"
)

func defaultIPModes(on *feature.Set, points []corev1.LoadBalancerIngress) {
	for i := range points {
		if points[i].IP != "" && on.On(feature.LoadBalancerIPMode) {
			rules.FillPointer(&points[i].IPMode, corev1.LoadBalancerIPModeVIP)
		}
	}
}

func prepareServiceStatus(c *report.Collector, service, old *corev1.Service) {
	hasMode := func(point corev1.LoadBalancerIngress) bool { return point.IPMode != nil }
	if c.On(feature.LoadBalancerIPMode) || slices.ContainsFunc(old.Status.LoadBalancer.Ingress, hasMode) {
		return
	}
	for i, point := range service.Status.LoadBalancer.Ingress {
		if hasMode(point) {
			service.Status.LoadBalancer.Ingress[i].IPMode = nil
			c.WarnDropped(report.Root("status").Child("loadBalancer").Child("ingress").Index(i).Child("ipMode"), feature.LoadBalancerIPMode)
		}
	}
}

func validateServiceStatus(c *report.Collector, service, old *corev1.Service) {
	points, p := service.Status.LoadBalancer.Ingress, report.Root("status").Child("loadBalancer").Child("ingress")
	if len(points) > 0 && !isLoadBalancer(&service.Spec) && !c.On(feature.AllowServiceLBStatusOnNonLB) {
		c.Forbidden(p, onlyLoadBalancer)
		return
	}
	kept := lists.IndexOf(lists.Map(old.Status.LoadBalancer.Ingress, func(point corev1.LoadBalancerIngress) string { return point.IP }))
	for i, point := range points {
		rules.LoadBalancerIngress(c, p.Index(i), point.IP, point.Hostname, &kept)
		switch p := p.Index(i).Child("ipMode"); {
		case point.IPMode != nil && point.IP == "":
			c.Forbidden(p, "is about the ip, and there is none: remove it")
		case point.IPMode != nil:
			report.OneOf(c, p, *point.IPMode, corev1.LoadBalancerIPModeVIP, corev1.LoadBalancerIPModeProxy)
		case point.IP != "" && c.On(feature.LoadBalancerIPMode):
			c.Required(p, "use %s", report.Choices(corev1.LoadBalancerIPModeVIP, corev1.LoadBalancerIPModeProxy))
		}
	}
}

func warnServiceStatus(c *report.Collector, service, _ *corev1.Service) {
	for i, point := range service.Status.LoadBalancer.Ingress {
		c.WarnIPSpelling(report.Root("status").Child("loadBalancer").Child("ingress").Index(i).OddKey(report.NoField, "ip"), point.IP)
	}
}
