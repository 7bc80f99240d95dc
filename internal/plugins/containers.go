package plugins

import (
	"fmt"
	"iter"

	corev1 "k8s.io/api/core/v1"
)

// containerPlace says where in a pod a container is.
type containerPlace struct {
	list  string
	index int
}

const initContainers = "initContainers"

// field returns the path of a field of the container, such as "resources.limits".
func (at containerPlace) field(below string) string {
	return fmt.Sprintf("spec.%s[%d].%s", at.list, at.index, below)
}

// containers yields a pod's containers, and then its init containers.
func containers(spec *corev1.PodSpec) iter.Seq2[containerPlace, *corev1.Container] {
	return func(yield func(containerPlace, *corev1.Container) bool) {
		for i := range spec.Containers {
			if !yield(containerPlace{"containers", i}, &spec.Containers[i]) {
				return
			}
		}
		for i := range spec.InitContainers {
			if !yield(containerPlace{initContainers, i}, &spec.InitContainers[i]) {
				return
			}
		}
	}
}

// allContainers also yields the ephemeral ones, in the type of the others.
func allContainers(spec *corev1.PodSpec) iter.Seq2[containerPlace, *corev1.Container] {
	return func(yield func(containerPlace, *corev1.Container) bool) {
		for at, container := range containers(spec) {
			if !yield(at, container) {
				return
			}
		}
		for i := range spec.EphemeralContainers {
			if !yield(containerPlace{"ephemeralContainers", i}, (*corev1.Container)(&spec.EphemeralContainers[i].EphemeralContainerCommon)) {
				return
			}
		}
	}
}
