package core

import (
	"iter"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/value/lists"
)

// initAndRegularContainers yields the init containers and the regular ones.
func initAndRegularContainers(spec *corev1.PodSpec) iter.Seq[*corev1.Container] {
	return func(yield func(*corev1.Container) bool) {
		for _, list := range [][]corev1.Container{spec.InitContainers, spec.Containers} {
			for i := range list {
				if !yield(&list[i]) {
					return
				}
			}
		}
	}
}

func containerName(container *corev1.Container) string { return container.Name }

// containersByName finds copies of the regular containers and the init containers.
func containersByName(spec *corev1.PodSpec) lists.Index[corev1.Container] {
	return lists.IndexBy(slices.Concat(spec.Containers, spec.InitContainers), containerName)
}
