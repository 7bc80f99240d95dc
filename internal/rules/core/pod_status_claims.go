package core

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/value/lists"
)

// validatePodClaims checks what a status says of the ResourceClaims made for a pod.
func validatePodClaims(c *report.Collector, p *report.Path, obj *corev1.Pod) {
	seen := map[string]bool{}
	claims := lists.IndexBy(obj.Spec.ResourceClaims, func(claim *corev1.PodResourceClaim) string { return claim.Name })
	for i, status := range obj.Status.ResourceClaimStatuses {
		at := p.Child("resourceClaimStatuses").Index(i)
		if claims.Find(status.Name) == nil {
			c.Invalid(at.Child("name"), status.Name, "the pod has no such claim: name one of spec.resourceClaims")
		}
		unique(c, at.Child("name"), seen, status.Name, "claim")
		switch made := status.ResourceClaimName; {
		case made == nil:
		case c.On(feature.PodClaimNamePath):
			c.DNSSubdomain(at.Child("resourceClaimName"), *made)
		default:
			c.DNSSubdomain(at.Odd(report.PodClaimName), *made)
		}
	}
	if status := obj.Status.ExtendedResourceClaimStatus; status != nil {
		extendedClaim(c, p.Child("extendedResourceClaimStatus"), status, &obj.Spec)
	}
}

func extendedClaim(c *report.Collector, p *report.Path, status *corev1.PodExtendedResourceClaimStatus, spec *corev1.PodSpec) {
	c.RequiredDNSSubdomain(p.Child("resourceClaimName"), status.ResourceClaimName, "the name of the ResourceClaim")
	if len(status.RequestMappings) == 0 {
		c.Required(p.Child("requestMappings"), "give at least one")
	}
	seen, containers, requests := map[corev1.ContainerExtendedResourceRequest]bool{}, containersByName(spec), containerRequests(spec)
	for i, mapping := range status.RequestMappings {
		at := p.Child("requestMappings").Index(i)
		if containers.Find(mapping.ContainerName) == nil {
			c.Invalid(at.Child("containerName"), mapping.ContainerName, "the pod has no such container: name one of its own")
		} else if !requests[containerRequest{mapping.ContainerName, mapping.ResourceName}] {
			c.Invalid(at.Child("resourceName"), mapping.ResourceName, "the container does not request this: name one of its requests")
		}
		c.DNSLabel(at.Child("requestName").ReportedAt(p.Child("requestName")), mapping.RequestName)

		if !c.On(feature.SeveralExtendedRequests) {
			mapping.RequestName = ""
		}
		if seen[mapping] {
			const advice = "an earlier mapping says the same: keep one"
			c.Duplicate(at.Child("containerName"), mapping.ContainerName, advice)
			c.Duplicate(at.Child("resourceName"), mapping.ResourceName, advice)
			if c.On(feature.SeveralExtendedRequests) {
				c.Duplicate(at.Child("requestName"), mapping.RequestName, advice)
			}
		}
		seen[mapping] = true
	}
}

type containerRequest struct{ container, resource string }

// containerRequests has those of each container of a name, which an invalid old pod may have twice.
func containerRequests(spec *corev1.PodSpec) map[containerRequest]bool {
	requests := map[containerRequest]bool{}
	for container := range initAndRegularContainers(spec) {
		for name := range container.Resources.Requests {
			requests[containerRequest{container.Name, string(name)}] = true
		}
	}
	return requests
}
