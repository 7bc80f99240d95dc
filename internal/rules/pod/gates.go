package pod

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/value/podstate"
)

// This file lists each field that is behind a gate in some release. Those above the
// k8s.io/api floor are in package newer's table instead.

func (w *gateWalk) spec(p *report.Path, spec *corev1.PodSpec) {
	if spec.HostnameOverride != nil && w.drops(feature.HostnameOverride, p.Child("hostnameOverride")) {
		spec.HostnameOverride = nil
	}
	if spec.HostUsers != nil && w.drops(feature.UserNamespacesSupport, p.Child("hostUsers")) {
		spec.HostUsers = nil
	}
	if r := spec.Resources; r != nil && w.dropsIf(len(r.Requests)+len(r.Limits) > 0, feature.PodLevelResources, p.Child("resources")) {
		spec.Resources = nil
	}
	if len(spec.ResourceClaims) > 0 && w.drops(feature.DynamicResourceAllocation, p.Child("resourceClaims")) {
		spec.ResourceClaims = nil
	}
	if s := spec.SecurityContext; s != nil {
		w.podSecurity(p.Child("securityContext"), s)
	}
	for i := range spec.TopologySpreadConstraints {
		w.spread(p.Child("topologySpreadConstraints").Index(i), &spec.TopologySpreadConstraints[i])
	}
	if spec.Affinity != nil {
		for at, term := range podTerms(spec.Affinity) {
			w.podTerm(p.Child("affinity").Child(at.side).Child(at.list).Index(at.index).Odd(at.step()), term)
		}
	}
	for at, c := range containers(spec) {
		p := p.Child(at.role.field()).Index(at.index)
		w.container(p, at.role, c)
		w.restart(p, at.role, c)
		if c.Lifecycle != nil {
			w.lifecycle(p.Child("lifecycle"), c)
		}
	}
	w.volumes(p, spec)
}

func (w *gateWalk) podSecurity(p *report.Path, s *corev1.PodSecurityContext) {
	if s.SupplementalGroupsPolicy != nil && w.drops(feature.SupplementalGroupsPolicy, p.Child("supplementalGroupsPolicy")) {
		s.SupplementalGroupsPolicy = nil
	}
	if s.SELinuxChangePolicy != nil && w.drops(feature.SELinuxChangePolicy, p.Child("seLinuxChangePolicy")) {
		s.SELinuxChangePolicy = nil
	}
}

func (w *gateWalk) spread(p *report.Path, c *corev1.TopologySpreadConstraint) {
	if len(c.MatchLabelKeys) > 0 && w.drops(feature.MatchLabelKeysInPodTopologySpread, p.Child("matchLabelKeys")) {
		c.MatchLabelKeys = nil
	}
	if c.NodeAffinityPolicy != nil && w.drops(feature.NodeInclusionPolicyInPodTopologySpread, p.Child("nodeAffinityPolicy")) {
		c.NodeAffinityPolicy = nil
	}
	if c.NodeTaintsPolicy != nil && w.drops(feature.NodeInclusionPolicyInPodTopologySpread, p.Child("nodeTaintsPolicy")) {
		c.NodeTaintsPolicy = nil
	}
}

func (w *gateWalk) podTerm(p *report.Path, term *corev1.PodAffinityTerm) {
	if len(term.MatchLabelKeys) > 0 && w.drops(feature.MatchLabelKeysInPodAffinity, p.Child("matchLabelKeys")) {
		term.MatchLabelKeys = nil
	}
	if len(term.MismatchLabelKeys) > 0 && w.drops(feature.MatchLabelKeysInPodAffinity, p.Child("mismatchLabelKeys")) {
		term.MismatchLabelKeys = nil
	}
}

func (w *gateWalk) container(p *report.Path, r role, c *corev1.Container) {
	if c.ResizePolicy != nil &&
		w.dropsIf(r == regularRole || (r == initRole && w.on.On(feature.InitResizePolicy)), feature.InPlacePodVerticalScaling, p.Child("resizePolicy")) {
		c.ResizePolicy = nil
	}
	if c.Resources.Claims != nil && w.dropsWithGate(feature.DynamicResourceAllocation, p.Child("resources").Child("claims")) {
		c.Resources.Claims = nil
	}
	if s := c.SecurityContext; s != nil && ptr.Deref(s.ProcMount, corev1.DefaultProcMount) != corev1.DefaultProcMount &&
		w.drops(feature.ProcMountType, p.Child("securityContext").Child("procMount")) {
		s.ProcMount = ptr.To(corev1.DefaultProcMount)
	}
	for i := range c.Env {
		if from := c.Env[i].ValueFrom; from != nil && from.FileKeyRef != nil &&
			w.drops(feature.EnvFiles, p.Child("env").Index(i).Child("valueFrom").Child("fileKeyRef")) {
			from.FileKeyRef = nil
		}
	}
	for i := range c.VolumeMounts {
		if mount := &c.VolumeMounts[i]; mount.RecursiveReadOnly != nil &&
			w.drops(feature.RecursiveReadOnlyMounts, p.Child("volumeMounts").Index(i).Child("recursiveReadOnly")) {
			mount.RecursiveReadOnly = nil
		}
	}
}

func (w *gateWalk) restart(p *report.Path, r role, c *corev1.Container) {
	policy, rules := p.Child("restartPolicy"), p.Child("restartPolicyRules")
	if r == initRole && c.RestartPolicy != nil && w.drops(feature.SidecarContainers, policy) {
		c.RestartPolicy = nil
	}
	// A release from before the gate refuses such a policy.
	if c.RestartPolicy != nil && (r != initRole || !podstate.IsSidecar(c)) && w.on.Knows(feature.ContainerRestartRules) &&
		w.dropsIf(r != ephemeralRole, feature.ContainerRestartRules, policy) {
		c.RestartPolicy = nil
	}
	if c.RestartPolicyRules != nil && w.dropsIf(r == initRole, feature.ContainerRestartRules, rules) {
		c.RestartPolicyRules = nil
	}
}

// dropsIf is for a field that keeps its gate open only in some places, or with some values.
func (w *gateWalk) dropsIf(keepsOpen bool, gate feature.Feature, p *report.Path) bool {
	if keepsOpen {
		return w.drops(gate, p)
	}
	return w.dropsWithGate(gate, p)
}

// lifecycle also removes the structs that dropping leaves empty.
func (w *gateWalk) lifecycle(p *report.Path, c *corev1.Container) {
	l := c.Lifecycle
	w.hook(p.Child("postStart"), &l.PostStart)
	w.hook(p.Child("preStop"), &l.PreStop)
	if *l == (corev1.Lifecycle{}) && w.dropsSilently(feature.PodLifecycleSleepAction) {
		c.Lifecycle = nil
	}
	if l.StopSignal != nil && w.drops(feature.ContainerStopSignals, p.Child("stopSignal")) {
		if l.StopSignal = nil; *l == (corev1.Lifecycle{}) {
			c.Lifecycle = nil
		}
	}
}

func (w *gateWalk) hook(p *report.Path, hook **corev1.LifecycleHandler) {
	if h := *hook; h != nil && h.Sleep != nil && w.drops(feature.PodLifecycleSleepAction, p.Child("sleep")) {
		if h.Sleep = nil; *h == (corev1.LifecycleHandler{}) {
			*hook = nil
		}
	}
}

func (w *gateWalk) volumes(p *report.Path, spec *corev1.PodSpec) {
	hasImages := false
	for i := range spec.Volumes {
		volume, p := &spec.Volumes[i], p.Child("volumes").Index(i)
		if volume.Image != nil && w.drops(feature.ImageVolume, p.Child("image")) {
			hasImages = true
		}
		if volume.Projected != nil {
			w.projections(p.Child("projected").Child("sources"), volume.Projected.Sources)
		}
	}
	if hasImages {
		removeImageVolumes(w.c, p, spec)
	}
}

func (w *gateWalk) projections(p *report.Path, sources []corev1.VolumeProjection) {
	for i := range sources {
		source := &sources[i]
		if source.ClusterTrustBundle != nil && w.drops(feature.ClusterTrustBundleProjection, p.Index(i).Child("clusterTrustBundle")) {
			source.ClusterTrustBundle = nil
		}
		if source.PodCertificate != nil && w.drops(feature.PodCertificateRequest, p.Index(i).Child("podCertificate")) {
			source.PodCertificate = nil
		}
	}
}

// removeImageVolumes removes whole volumes, and their mounts with them.
func removeImageVolumes(c *report.Collector, p *report.Path, spec *corev1.PodSpec) {
	gone := map[string]bool{}
	removeElements(c, p.Child("volumes"), &spec.Volumes, func(v corev1.Volume) bool {
		gone[v.Name] = gone[v.Name] || v.Image != nil
		return v.Image != nil
	})
	for at, container := range containers(spec) {
		mounts := p.Child(at.role.field()).Index(at.index).Child("volumeMounts")
		removeElements(c, mounts, &container.VolumeMounts, func(m corev1.VolumeMount) bool { return gone[m.Name] })
	}
}

// removeElements tells the collector of each removal, as later indexes shift.
func removeElements[T any](c *report.Collector, p *report.Path, list *[]T, unwanted func(T) bool) {
	kept := (*list)[:0]
	for _, element := range *list {
		if unwanted(element) {
			c.Removed(p, len(kept))
		} else {
			kept = append(kept, element)
		}
	}
	*list = slices.Clip(kept)
}
