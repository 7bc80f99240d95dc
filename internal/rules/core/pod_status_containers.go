package core

import (
	"math"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules/pod"
	"github.com/kuberules/kuberules/internal/value/lists"
)

// statusList is one of the three lists of container statuses.
type statusList struct {
	field    string
	statuses []corev1.ContainerStatus
}

const (
	initStatuses = iota
	regularStatuses
	ephemeralStatuses
)

func statusLists(status *corev1.PodStatus) [3]statusList {
	return [...]statusList{
		initStatuses:      {"initContainerStatuses", status.InitContainerStatuses},
		regularStatuses:   {"containerStatuses", status.ContainerStatuses},
		ephemeralStatuses: {"ephemeralContainerStatuses", status.EphemeralContainerStatuses},
	}
}

func validateContainerStatuses(c *report.Collector, p *report.Path, obj, old *corev1.Pod) {
	spec, oldLists := &old.Spec, statusLists(&old.Status)
	specLists := [3][]corev1.Container{initStatuses: spec.InitContainers, regularStatuses: spec.Containers}
	allRestart := c.On(feature.RestartAllContainersOnContainerExits) && restartsAll(spec)
	for role, list := range statusLists(&obj.Status) {
		containers := lists.IndexBy(specLists[role], containerName)
		staysTerminated(c, p.Child(list.field), list.statuses, oldLists[role].statuses, func(name string, code int32) bool {
			return !restarts(c, spec.RestartPolicy, allRestart, role, containers.Find(name), code)
		})
		for i := range list.statuses {
			status, at := &list.statuses[i], p.Child(list.field).Index(i)
			user := at.Child("user")
			if !c.On(feature.ContainerUserPath) {
				user = user.ReportedAt(at)
			}
			containerUser(c, user.Child("linux"), status.User, spec.OS)
			resourceHealth(c, at.Child("allocatedResourcesStatus"), status.AllocatedResourcesStatus, containers.Find(status.Name), role)
			imageDigests(c, at.Child("volumeMounts"), status.VolumeMounts)
		}
	}
}

// staysTerminated keeps the containers terminated whose end is final. The server reports a
// fault at the index that the old list has.
func staysTerminated(c *report.Collector, p *report.Path, statuses, old []corev1.ContainerStatus, isFinal func(name string, code int32) bool) {
	alive := map[string]int{}
	for i, status := range statuses {
		if status.State.Terminated == nil {
			alive[status.Name] = i
		}
	}
	for i, was := range old {
		if at, isAlive := alive[was.Name]; isAlive && was.State.Terminated != nil && isFinal(was.Name, was.State.Terminated.ExitCode) {
			c.Forbidden(p.Index(at).ReportedAt(p.Index(i)).Child("state"), "the container %q has ended and is not restarted: keep it terminated", was.Name)
		}
	}
}

// restarts reports whether a container may run again after it has ended with a code.
// policy is the pod's, and container is nil if the pod has none for the status.
func restarts(c *report.Collector, policy corev1.RestartPolicy, allRestart bool, role int, container *corev1.Container, code int32) bool {
	if role == ephemeralStatuses || (container == nil && c.On(feature.ContainerRestartRules)) {
		return false
	}
	if allRestart {
		return true
	}
	if container != nil && container.RestartPolicy != nil {
		own := corev1.RestartPolicy(*container.RestartPolicy)
		switch {
		case role == initStatuses && own == corev1.RestartPolicyAlways:
			return true
		case c.On(feature.ContainerRestartRules):
			if slices.ContainsFunc(container.RestartPolicyRules, func(rule corev1.ContainerRestartRule) bool { return matchesExit(rule, code) }) {
				return true
			}
			policy = own
		}
	}
	return policy == corev1.RestartPolicyAlways || (policy == corev1.RestartPolicyOnFailure && code != 0)
}

func restartsAll(spec *corev1.PodSpec) bool {
	for container := range initAndRegularContainers(spec) {
		if slices.ContainsFunc(container.RestartPolicyRules, func(rule corev1.ContainerRestartRule) bool { return rule.Action == pod.RestartAll }) {
			return true
		}
	}
	return false
}

func matchesExit(rule corev1.ContainerRestartRule, code int32) bool {
	return rule.ExitCodes != nil && slices.Contains(rule.ExitCodes.Values, code) == (rule.ExitCodes.Operator == corev1.ContainerRestartRuleOnExitCodesOpIn)
}

func containerUser(c *report.Collector, p *report.Path, user *corev1.ContainerUser, os *corev1.PodOS) {
	if user == nil || user.Linux == nil {
		return
	}
	switch ptr.Deref(os, corev1.PodOS{Name: corev1.Linux}).Name {
	case corev1.Windows:
		c.Forbidden(p, "a Windows pod has no Linux user: remove it")
	case corev1.Linux:
		c.InRange(p.Child("uid"), user.Linux.UID, 0, math.MaxInt32)
		c.InRange(p.Child("gid"), user.Linux.GID, 0, math.MaxInt32)
		for i, group := range user.Linux.SupplementalGroups {
			c.InRange(p.Child("supplementalGroups").Index(i), group, 0, math.MaxInt32)
		}
	}
}

// resourceHealth checks what a node reports of a container's devices.
func resourceHealth(c *report.Collector, p *report.Path, statuses []corev1.ResourceStatus, container *corev1.Container, role int) {
	const maxMessage = 1024
	if role == ephemeralStatuses {
		if len(statuses) > 0 {
			c.Forbidden(p, "an ephemeral container has no resources: remove this")
		}
		return
	}
	for i, status := range statuses {
		if container != nil && !usesResource(container, status.Name) {
			c.Invalid(p.Index(i).Child("name"), string(status.Name), `the container asks for no such resource: name one of its requests, or "claim:" and one of its claims`)
		}
		seen := map[string]bool{}
		for j, device := range status.Resources {
			at := p.Index(i).Child("resources").Index(j)
			report.OneOf(c, at.Child("health"), device.Health,
				corev1.ResourceHealthStatusHealthy, corev1.ResourceHealthStatusUnhealthy, corev1.ResourceHealthStatusUnknown)
			unique(c, at.Child("resourceID"), seen, string(device.ResourceID), "device")
			if message := report.Newer[string](c, at.Child("message")); message != nil && c.Present(at.Child("message"), *message, "a text, or remove the field") && len(*message) > maxMessage {
				c.TooLong(at.Child("message"), len(*message), maxMessage)
			}
		}
	}
}

func usesResource(container *corev1.Container, name corev1.ResourceName) bool {
	_, requested := container.Resources.Requests[name]
	return requested || slices.ContainsFunc(container.Resources.Claims, func(claim corev1.ResourceClaim) bool {
		return string(name) == strings.TrimSuffix("claim:"+claim.Name+"/"+claim.Request, "/")
	})
}
