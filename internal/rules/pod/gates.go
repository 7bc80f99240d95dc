package pod

import (
	"math/bits"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/report"
)

// Gates is a set of the feature gates that are off in Kubernetes 1.34 and guard a
// field of a pod. The server drops such a field, unless the object that is being
// updated uses that gate already.
type Gates uint

const (
	clusterTrustBundleProjection Gates = 1 << iota
	containerRestartRules
	containerStopSignals
	envFiles
	hostnameOverride
	imageVolume
	podCertificateRequest

	// NoGates is what is open to a new object.
	NoGates Gates = 0
)

func (g Gates) name() string {
	return [...]string{
		"ClusterTrustBundleProjection", "ContainerRestartRules", "ContainerStopSignals", "EnvFiles",
		"HostnameOverride", "ImageVolume", "PodCertificateRequest",
	}[bits.TrailingZeros(uint(g))]
}

// Open returns the gates that an existing template holds open for its updates.
func Open(old *corev1.PodTemplateSpec) Gates {
	var w gateWalker
	w.spec(nil, &old.Spec)
	return w.used
}

// Drop removes from template the fields of all gates but the open ones.
func Drop(template *corev1.PodTemplateSpec, open Gates) {
	w := gateWalker{open: open, drop: true}
	w.spec(nil, &template.Spec)
}

// Without returns template itself, or a copy if [Drop] or [DropAnnotations] would
// change it. With keepIndexes, whatever stays in a list keeps its index.
func Without(template *corev1.PodTemplateSpec, open Gates, keepIndexes bool) *corev1.PodTemplateSpec {
	w := gateWalker{open: open}
	if w.spec(nil, &template.Spec); w.closed || len(droppedAnnotations(template)) > 0 {
		template = template.DeepCopy()
		if keepIndexes && open&imageVolume == 0 {
			replaceImageVolumes(&template.Spec)
		}
		DropAnnotations(template)
		Drop(template, open)
	}
	return template
}

// WarnDropped warns of all that [Without] would leave out of the template at p.
func WarnDropped(c *report.Collector, p *report.Path, template *corev1.PodTemplateSpec, open Gates) {
	for _, key := range droppedAnnotations(template) {
		c.Warn(report.DroppedField, p.Child("metadata").Child("annotations").Key(key),
			"the server drops this annotation without a word: use spec.initContainers")
	}
	w := gateWalker{open: open, warnings: c}
	w.spec(p.Child("spec"), &template.Spec)
}

// DropAnnotations removes those that the server drops from any template, old or new.
func DropAnnotations(template *corev1.PodTemplateSpec) {
	for _, key := range droppedAnnotations(template) {
		delete(template.Annotations, key)
	}
}

func droppedAnnotations(template *corev1.PodTemplateSpec) []string {
	var found []string
	for key := range template.Annotations {
		switch key {
		case "pod.alpha.kubernetes.io/init-containers", "pod.alpha.kubernetes.io/init-container-statuses",
			"pod.beta.kubernetes.io/init-containers", "pod.beta.kubernetes.io/init-container-statuses":
			found = append(found, key)
		}
	}
	slices.Sort(found)
	return found
}

// gateWalker is the one list of gated fields, behind the functions above.
type gateWalker struct {
	open     Gates
	drop     bool
	warnings *report.Collector

	used   Gates
	closed bool // a field of a closed gate was found
}

// found notes a gated field that is set, and says whether to remove it.
func (w *gateWalker) found(gate Gates, p *report.Path) bool {
	return w.foundIf(true, gate, p)
}

// foundIf is found for a field that holds its gate open only in some containers.
func (w *gateWalker) foundIf(holdsOpen bool, gate Gates, p *report.Path) bool {
	if holdsOpen {
		w.used |= gate
	}
	if w.open&gate != 0 {
		return false
	}
	w.closed = true
	if w.warnings != nil {
		WarnGate(w.warnings, p, gate.name())
	}
	return w.drop
}

// WarnGate warns that the server drops the field at p.
func WarnGate(c *report.Collector, p *report.Path, gate string) {
	c.Warn(report.DroppedField, p, "the server drops this without a word, as the feature gate %s is off: remove it, or turn the gate on", gate)
}

func (w *gateWalker) spec(p *report.Path, spec *corev1.PodSpec) {
	if spec.HostnameOverride != nil && w.found(hostnameOverride, p.Child("hostnameOverride")) {
		spec.HostnameOverride = nil
	}
	for at, c := range containers(spec) {
		w.container(p.Child(at.role.field()).Index(at.index), at.role, c)
	}
	dropImages := false
	for i := range spec.Volumes {
		volume, p := &spec.Volumes[i], p.Child("volumes").Index(i)
		if volume.Image != nil && w.found(imageVolume, p.Child("image")) {
			dropImages = true
		}
		if volume.Projected != nil {
			w.projections(p.Child("projected").Child("sources"), volume.Projected.Sources)
		}
	}
	if dropImages {
		dropImageVolumes(spec)
	}
}

func (w *gateWalker) container(p *report.Path, r role, c *corev1.Container) {
	ownPolicy := c.RestartPolicy != nil && (r != initRole || !isSidecar(c))
	if ownPolicy && w.foundIf(r != ephemeralRole, containerRestartRules, p.Child("restartPolicy")) {
		c.RestartPolicy = nil
	}
	if len(c.RestartPolicyRules) > 0 && w.foundIf(r == initRole, containerRestartRules, p.Child("restartPolicyRules")) {
		c.RestartPolicyRules = nil
	}
	if l := c.Lifecycle; l != nil && l.StopSignal != nil && w.found(containerStopSignals, p.Child("lifecycle").Child("stopSignal")) {
		if l.StopSignal = nil; *l == (corev1.Lifecycle{}) {
			c.Lifecycle = nil
		}
	}
	for i := range c.Env {
		if from := c.Env[i].ValueFrom; from != nil && from.FileKeyRef != nil &&
			w.found(envFiles, p.Child("env").Index(i).Child("valueFrom").Child("fileKeyRef")) {
			from.FileKeyRef = nil
		}
	}
}

func (w *gateWalker) projections(p *report.Path, sources []corev1.VolumeProjection) {
	for i := range sources {
		source := &sources[i]
		if source.ClusterTrustBundle != nil && w.found(clusterTrustBundleProjection, p.Index(i).Child("clusterTrustBundle")) {
			source.ClusterTrustBundle = nil
		}
		if source.PodCertificate != nil && w.found(podCertificateRequest, p.Index(i).Child("podCertificate")) {
			source.PodCertificate = nil
		}
	}
}
