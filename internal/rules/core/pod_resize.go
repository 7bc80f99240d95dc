package core

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules/pod"
	"github.com/kuberules/kuberules/internal/value/podstate"
	"github.com/kuberules/kuberules/internal/value/quantity"
)

// copyResources takes a whole list whose names differ from the old ones, for validateResize to refuse.
func copyResources(to, from *corev1.Pod) {
	copyList := func(to *[]corev1.Container, from []corev1.Container) {
		if !slices.EqualFunc(*to, from, func(a, b corev1.Container) bool { return a.Name == b.Name }) {
			*to = from
			return
		}
		for i := range from {
			(*to)[i].Resources, (*to)[i].ResizePolicy = from[i].Resources, from[i].ResizePolicy
		}
	}
	copyList(&to.Spec.Containers, from.Spec.Containers)
	copyList(&to.Spec.InitContainers, from.Spec.InitContainers)
	to.Spec.Resources = from.Spec.Resources
}

func validateResize(c *report.Collector, obj, old *corev1.Pod) {
	pod.Validate(c, nil, hostOf(obj), templateOf(obj), templateOf(old))
	if !isResizable(c, old) {
		return
	}
	p, spec := report.Root("spec"), &obj.Spec
	if class := qosClass(&c.Features, spec); class != old.Status.QOSClass {
		c.Invalid(p, string(old.Status.QOSClass), "these resources would change the pod's QoS class to %s: keep the class, or create another pod", class)
	}
	i := slices.IndexFunc(old.Status.ContainerStatuses, func(s corev1.ContainerStatus) bool { return s.State.Running != nil })
	if i >= 0 && old.Status.ContainerStatuses[i].Resources == nil {
		c.Forbidden(p, "the pod's node reports no resources for a running container, and so cannot resize it")
	}
	if keepsOrder(c, p.Child("containers"), spec.Containers, old.Spec.Containers) && keepsOrder(c, p.Child("initContainers"), spec.InitContainers, old.Spec.InitContainers) {
		checkResized(c, p.Child("initContainers"), spec.InitContainers, old.Spec.InitContainers, func(container *corev1.Container) bool {
			return podstate.IsSidecar(container) || c.On(feature.InPlacePodVerticalScalingInitContainers)
		})
		checkResized(c, p.Child("containers"), spec.Containers, old.Spec.Containers, func(*corev1.Container) bool { return true })
	}
}

func isResizable(c *report.Collector, old *corev1.Pod) bool {
	reason := ""
	switch {
	case podstate.IsMirror(old):
		reason = "a static pod"
	case old.Spec.OS != nil && old.Spec.OS.Name == corev1.Windows:
		reason = "a Windows pod"
	case old.Spec.Resources != nil && !c.On(feature.InPlacePodLevelResourcesVerticalScaling):
		reason = "a pod with resources of its own"
	default:
		return true
	}
	c.Forbidden(report.Root(""), "%s cannot be resized: create another pod", reason)
	return false
}

func keepsOrder(c *report.Collector, p *report.Path, containers, old []corev1.Container) bool {
	if len(containers) != len(old) {
		c.Forbidden(p, "a resize keeps the pod's containers: list them as they are")
		return false
	}
	before := len(c.Errors)
	for i := range containers {
		if containers[i].Name != old[i].Name {
			c.Forbidden(p.Index(i).Child("name"), "a resize keeps the names and the order of the containers: use %q", old[i].Name)
		}
	}
	return len(c.Errors) == before
}

func checkResized(c *report.Collector, p *report.Path, containers, old []corev1.Container, resizable func(*corev1.Container) bool) {
	for i := range containers {
		if resizable(&containers[i]) {
			keepsAmounts(c, p.Index(i).Child("resources"), &containers[i], &old[i])
		}
	}
	undone := slices.Clone(containers)
	undoResize(undone, old)
	for i := range containers {
		switch {
		case quantity.DeepEqual(containers[i], old[i]):
		case !resizable(&containers[i]):
			c.Forbidden(report.Root("spec"), "the init container %q is no sidecar, and cannot be resized: leave it as it is", old[i].Name)
			return
		case !quantity.DeepEqual(undone[i], old[i]):
			c.Forbidden(report.Root("spec"), "a resize can change only CPU and memory: undo the other changes to %q", old[i].Name)
			return
		}
	}
}

func keepsAmounts(c *report.Collector, p *report.Path, container, old *corev1.Container) {
	lost := func(list, was corev1.ResourceList) bool {
		for name := range was {
			if _, ok := list[name]; !ok {
				return true
			}
		}
		return false
	}
	now, was := container.Resources, old.Resources
	if lost(now.Requests, was.Requests) {
		c.Forbidden(p.Child("requests"), "a resize cannot remove a request: keep each")
	}
	if lost(now.Limits, was.Limits) {
		c.Forbidden(p.Child("limits"), "a resize cannot remove a limit: keep each")
	}
	restarts := slices.Contains(container.ResizePolicy, corev1.ContainerResizePolicy{ResourceName: corev1.ResourceMemory, RestartPolicy: corev1.RestartContainer})
	limit, oldLimit := now.Limits.Memory(), was.Limits.Memory()
	if !c.On(feature.MemoryLimitsShrink) && !restarts && !limit.IsZero() && (oldLimit.IsZero() || pod.Exceeds(*oldLimit, *limit)) {
		c.Forbidden(p.Child("limits").Key("memory"), "a lower limit needs a restart: give memory the resizePolicy RestartContainer")
	}
}
