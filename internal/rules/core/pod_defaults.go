package core

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/pod"
)

// defaultPod adds to a template's defaults those that only a pod gets.
func defaultPod(on *feature.Set, obj *corev1.Pod) {
	template := templateOf(obj)
	pod.DefaultAndNormalize(on, template)
	obj.Spec = template.Spec

	spec := &obj.Spec
	rules.FillPointer(&spec.EnableServiceLinks, corev1.DefaultEnableServiceLinks)
	if *spec.TerminationGracePeriodSeconds < 0 {
		*spec.TerminationGracePeriodSeconds = 1
	}
	for container := range initAndRegularContainers(spec) {
		fillAmounts(&container.Resources.Requests, container.Resources.Limits, anyResource)
		for i := range container.Ports {
			if port := &container.Ports[i]; spec.HostNetwork {
				rules.Fill(&port.HostPort, port.ContainerPort)
			}
		}
	}
	if on.On(feature.InPlacePodVerticalScaling) && on.On(feature.PodResizePolicyDefaults) {
		for i := range spec.Containers {
			defaultResizePolicy(&spec.Containers[i])
		}
	}
	if on.On(feature.PodLevelResources) && !on.On(feature.PodLevelResourcesFixDefaulting) {
		defaultPodResources(on, spec)
	}
	defaultPodStatus(&obj.Status)
}

// fillAmounts gives a list the wanted amounts of another that it lacks.
func fillAmounts(list *corev1.ResourceList, from corev1.ResourceList, wanted func(corev1.ResourceName) bool) {
	for name, amount := range from {
		if _, has := (*list)[name]; !has && wanted(name) {
			if *list == nil {
				*list = corev1.ResourceList{}
			}
			(*list)[name] = amount.DeepCopy()
		}
	}
}

func anyResource(corev1.ResourceName) bool { return true }

func isCPUOrMemory(name corev1.ResourceName) bool {
	return name == corev1.ResourceCPU || name == corev1.ResourceMemory
}

func hasOwnResources(spec *corev1.PodSpec) bool {
	return spec.Resources != nil && len(spec.Resources.Limits)+len(spec.Resources.Requests) > 0
}

// defaultPodResources completes the resources of the pod as a whole from its containers'.
func defaultPodResources(on *feature.Set, spec *corev1.PodSpec) {
	if !hasOwnResources(spec) {
		return
	}
	own, limits := spec.Resources, pod.PeakLimits(spec)
	isHugePages := func(name corev1.ResourceName) bool { return on.On(feature.PodHugePages) && pod.IsHugePages(name) }
	fillAmounts(&own.Limits, limits, func(name corev1.ResourceName) bool {
		_, requested := own.Requests[name]
		return isHugePages(name) && !requested
	})
	if len(own.Limits) > 0 || on.On(feature.PodLevelResourcesFixDefaulting) {
		fillAmounts(&own.Requests, pod.PeakRequests(spec), isCPUOrMemory)
		fillAmounts(&own.Requests, own.Limits, func(name corev1.ResourceName) bool { return isCPUOrMemory(name) || isHugePages(name) })
	}
	if on.On(feature.PodLevelResourcesFixDefaulting) {
		fillAmounts(&own.Limits, impliedPodLimits(spec, limits), func(name corev1.ResourceName) bool { return isCPUOrMemory(name) || isHugePages(name) })
	}
}

// impliedPodLimits returns a limit for each resource that the pod requests and every
// container limits: what the containers can reach, or the request if that is more.
func impliedPodLimits(spec *corev1.PodSpec, peak corev1.ResourceList) corev1.ResourceList {
	implied := maps.Clone(spec.Resources.Requests)
	for container := range initAndRegularContainers(spec) {
		maps.DeleteFunc(implied, func(name corev1.ResourceName, _ resource.Quantity) bool {
			_, limited := container.Resources.Limits[name]
			return !limited
		})
	}
	for name, request := range implied {
		if limit := peak[name]; !pod.Exceeds(request, limit) {
			implied[name] = limit
		}
	}
	return implied
}

func defaultPodStatus(status *corev1.PodStatus) {
	// Where the two fields disagree, the older one counts.
	switch {
	case len(status.PodIPs) > 0 && status.PodIP == "":
		status.PodIP = status.PodIPs[0].IP
	case status.PodIP != "" && (len(status.PodIPs) == 0 || status.PodIPs[0].IP != status.PodIP):
		status.PodIPs = []corev1.PodIP{{IP: status.PodIP}}
	}
	for _, container := range slices.Concat(status.InitContainerStatuses, status.ContainerStatuses, status.EphemeralContainerStatuses) {
		rules.Round(container.AllocatedResources)
		if container.Resources != nil {
			rules.Round(container.Resources.Limits)
			rules.Round(container.Resources.Requests)
		}
	}
}
