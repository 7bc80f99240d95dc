package core

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/value/lists"
	"github.com/kuberules/kuberules/internal/value/quantity"
)

// The first releases with InPlacePodVerticalScaling resize a pod otherwise than the later
// ones, which have a subresource for it.

func defaultResizePolicy(container *corev1.Container) {
	for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory} {
		_, requested := container.Resources.Requests[name]
		if requested && !slices.ContainsFunc(container.ResizePolicy, func(p corev1.ContainerResizePolicy) bool { return p.ResourceName == name }) {
			container.ResizePolicy = append(container.ResizePolicy, corev1.ContainerResizePolicy{ResourceName: name, RestartPolicy: corev1.NotRequired})
		}
	}
}

func resizesByUpdate(c *report.Collector) bool {
	return c.On(feature.PodResizeByUpdate) && c.On(feature.InPlacePodVerticalScaling)
}

// proposeResize tells the node of requests that differ from what it has allocated.
func proposeResize(obj, old *corev1.Pod) {
	if len(obj.Spec.Containers) != len(old.Spec.Containers) {
		return
	}
	statuses := lists.IndexBy(obj.Status.ContainerStatuses, func(s *corev1.ContainerStatus) string { return s.Name })
	for i, container := range obj.Spec.Containers {
		status := statuses.Find(container.Name)
		if status != nil && container.Resources.Requests != nil && !quantity.DeepEqual(container.Resources, old.Spec.Containers[i].Resources) &&
			!quantity.DeepEqual(container.Resources.Requests, status.AllocatedResources) {
			obj.Status.Resize = "Proposed"
		}
	}
}

// undoResize gives containers, which are copies, the CPU and memory of the old ones.
func undoResize(containers, old []corev1.Container) {
	undone := func(list, was corev1.ResourceList) corev1.ResourceList {
		list = maps.Clone(list)
		delete(list, corev1.ResourceCPU)
		delete(list, corev1.ResourceMemory)
		fillAmounts(&list, was, isCPUOrMemory)
		return list
	}
	for i := range containers {
		r, was := &containers[i].Resources, old[i].Resources
		r.Limits, r.Requests = undone(r.Limits, was.Limits), undone(r.Requests, was.Requests)
	}
}

func keepsQOSClass(c *report.Collector, obj, old *corev1.Pod) {
	was := cmp.Or(old.Status.QOSClass, qosClass(&c.Features, &old.Spec))
	if class := qosClass(&c.Features, &obj.Spec); class != was && rules.SpecChanged(c, &obj.Spec, &old.Spec) {
		c.Frozen = append(c.Frozen, "status.qosClass")
		c.Invalid(report.Root("spec").ReportedAt(report.Root("metadata")), string(class),
			"these resources would change the pod's QoS class from %s: undo that, or delete the pod and create it again", was)
	}
}
