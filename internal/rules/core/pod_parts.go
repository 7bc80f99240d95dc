package core

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/pod"
	"github.com/kuberules/kuberules/internal/value/lists"
	"github.com/kuberules/kuberules/internal/value/podstate"
	"github.com/kuberules/kuberules/internal/value/quantity"
)

// podParts returns the two subresources that change the spec of a running pod.
func podParts() map[string]*rules.Part[*corev1.Pod] {
	return map[string]*rules.Part[*corev1.Pod]{
		"ephemeralcontainers": {
			Copy: func(to, from *corev1.Pod) { to.Spec.EphemeralContainers = from.Spec.EphemeralContainers },
			Path: "spec.ephemeralContainers", Unowned: []string{"status"}, Prepare: preparePod, Validate: validateEphemeralContainers,
		},
		"resize": {Copy: copyResources, Unowned: []string{"status"}, Prepare: preparePod, Validate: validateResize},
	}
}

func validateEphemeralContainers(c *report.Collector, obj, old *corev1.Pod) {
	pod.Validate(c, nil, hostOf(obj), templateOf(obj), templateOf(old))
	if podstate.IsMirror(obj) {
		c.Forbidden(report.Root(""), "a static pod takes no ephemeral containers")
		return
	}
	p := report.Root("spec").Child("ephemeralContainers")
	containers := lists.IndexBy(obj.Spec.EphemeralContainers, func(e *corev1.EphemeralContainer) string { return e.Name })
	for _, was := range old.Spec.EphemeralContainers {
		switch container := containers.Find(was.Name); {
		case container == nil:
			c.Forbidden(p, "a pod keeps its ephemeral containers: list %q again", was.Name)
		case !quantity.DeepEqual(*container, was):
			c.Forbidden(p, "the ephemeral container %q cannot change: add another", was.Name)
		}
	}
}
