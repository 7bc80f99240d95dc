package pod

import (
	"iter"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/value/lists"
	"github.com/kuberules/kuberules/internal/value/podstate"
)

// role says which of a pod's three lists a container is in.
type role int

const (
	initRole role = iota
	regularRole
	ephemeralRole
)

func (r role) field() string {
	return [...]string{"initContainers", "containers", "ephemeralContainers"}[r]
}

// place finds a container in its pod.
type place struct {
	role  role
	index int
}

// containers yields every container of a pod, so that no rule can forget a list.
func containers(spec *corev1.PodSpec) iter.Seq2[place, *corev1.Container] {
	return func(yield func(place, *corev1.Container) bool) {
		for at, c := next(spec, place{initRole, -1}); c != nil && yield(at, c); {
			at, c = next(spec, at)
		}
	}
}

func next(spec *corev1.PodSpec, at place) (place, *corev1.Container) {
	switch i := at.index + 1; {
	case at.role == initRole && i < len(spec.InitContainers):
		return place{initRole, i}, &spec.InitContainers[i]
	case at.role == regularRole && i < len(spec.Containers):
		return place{regularRole, i}, &spec.Containers[i]
	case at.role != ephemeralRole:
		return next(spec, place{at.role + 1, -1})
	case i < len(spec.EphemeralContainers):
		return place{ephemeralRole, i}, (*corev1.Container)(&spec.EphemeralContainers[i].EphemeralContainerCommon)
	}
	return at, nil
}

func (k *checker) allContainers(spec *report.Path) {
	if len(k.spec.Containers) == 0 {
		k.Required(spec.Child("containers"), "give at least one container")
	}
	for at, c := range containers(k.spec) {
		p := spec.Child(at.role.field()).Index(at.index)
		k.container(p, c)
		if at.role == initRole && len(c.ResizePolicy) > 0 {
			k.initResizePolicy(p.Child("resizePolicy"), c)
		}
		switch {
		case at.role == ephemeralRole:
			k.ephemeralContainer(p, c)
		case at.role == initRole && !podstate.IsSidecar(c):
			k.restartPolicy(p, at.role, c)
			k.forbid(p, "only an init container with restartPolicy Always runs long enough for this",
				member{"lifecycle", c.Lifecycle != nil},
				member{"livenessProbe", c.LivenessProbe != nil},
				member{"readinessProbe", c.ReadinessProbe != nil},
				member{"startupProbe", c.StartupProbe != nil})
		default:
			k.restartPolicy(p, at.role, c)
			k.lifecycle(p.Child("lifecycle"), c.Lifecycle)
			k.probes(p, c)
		}
	}
	k.containerNames(spec)
	k.hostPorts(spec, false)
}

// container applies the rules that hold in all three lists.
func (k *checker) container(p *report.Path, c *corev1.Container) {
	k.RequiredDNSLabel(p.Child("name"), c.Name, "the container a name")
	k.Present(p.Child("image"), c.Image, "the image to run")
	report.EmptyOrOneOf(k.Collector, p.Child("imagePullPolicy"), c.ImagePullPolicy,
		corev1.PullAlways, corev1.PullIfNotPresent, corev1.PullNever)
	report.EmptyOrOneOf(k.Collector, p.Child("terminationMessagePolicy"), c.TerminationMessagePolicy,
		corev1.TerminationMessageReadFile, corev1.TerminationMessageFallbackToLogsOnError)

	k.ports(p.Child("ports"), c.Ports)
	k.env(p.Child("env"), c.Env)
	k.envFrom(p.Child("envFrom"), c.EnvFrom)
	k.mounts(p.Child("volumeMounts"), c)
	k.devices(p, c)
	k.requirements(p.Child("resources"), &c.Resources, ofContainer)
	k.resizePolicy(p.Child("resizePolicy"), c.ResizePolicy)
	k.containerSecurity(p.Child("securityContext"), c.SecurityContext)
}

const nameTaken = "another container has this name: rename one"

// containerNames blames a shared name on the init container, not the regular one.
func (k *checker) containerNames(spec *report.Path) {
	seen := map[string]bool{}
	for i := range k.spec.Containers {
		name := k.spec.Containers[i].Name
		if seen[name] {
			k.Duplicate(spec.Child("containers").Index(i).Child("name"), name, nameTaken)
		}
		seen[name] = true
	}
	for i := range k.spec.InitContainers {
		name := k.spec.InitContainers[i].Name
		if seen[name] {
			k.Duplicate(spec.Child("initContainers").Index(i).Child("name"), name, nameTaken)
		}
		seen[name] = seen[name] || name != ""
	}
	if len(k.spec.EphemeralContainers) > 0 {
		k.ephemeralContainers(spec)
	}
}

// ephemeralContainers checks the ephemeral containers, and their references to the rest of the pod.
func (k *checker) ephemeralContainers(spec *report.Path) {
	targets := sets.New[string]()
	var seen lists.Seen[string]
	for at, c := range containers(k.spec) {
		if at.role != ephemeralRole {
			targets.Insert(c.Name)
			continue
		}
		p := spec.Child("ephemeralContainers").Index(at.index)
		if seen.Again(c.Name) || targets.Has(c.Name) {
			k.Duplicate(p.Child("name"), c.Name, nameTaken)
		}
		if target := k.spec.EphemeralContainers[at.index].TargetContainerName; target != "" && !targets.Has(target) {
			k.NotFound(p.Child("targetContainerName"), target, "name a container or an init container")
		}
	}
	if !k.bare || !k.oldReview.exists {
		k.Forbidden(spec.Child("ephemeralContainers"), "these can only be added to a running pod: remove them")
	}
}

func (k *checker) ephemeralContainer(p *report.Path, c *corev1.Container) {
	const reason = "an ephemeral container cannot have this"
	k.imageSpelling(p, c)
	k.forbid(p, reason,
		member{"ports", c.Ports != nil},
		member{"resources", c.Resources.Limits != nil || c.Resources.Requests != nil || c.Resources.Claims != nil},
		member{"resizePolicy", c.ResizePolicy != nil},
		member{"restartPolicy", c.RestartPolicy != nil},
		member{"restartPolicyRules", c.RestartPolicyRules != nil},
		member{"livenessProbe", c.LivenessProbe != nil},
		member{"readinessProbe", c.ReadinessProbe != nil},
		member{"startupProbe", c.StartupProbe != nil},
		member{"lifecycle", c.Lifecycle != nil})
	for i, mount := range c.VolumeMounts {
		k.forbid(p.Child("volumeMounts").Index(i), reason,
			member{"subPath", mount.SubPath != ""},
			member{"subPathExpr", mount.SubPathExpr != ""})
	}
}

func (k *checker) imageSpelling(p *report.Path, c *corev1.Container) {
	if strings.TrimSpace(c.Image) != c.Image {
		k.Invalid(p.Child("image"), c.Image, "remove the white space around the image")
	}
}

// Containers yields a pod's init, regular and ephemeral containers.
func Containers(spec *corev1.PodSpec) iter.Seq[*corev1.Container] {
	return func(yield func(*corev1.Container) bool) {
		for _, c := range containers(spec) {
			if !yield(c) {
				return
			}
		}
	}
}
