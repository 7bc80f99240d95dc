package core

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
	"github.com/kuberules/kuberules/internal/value/quantity"
)

// inheritPod makes a manifest look like the pod that a cluster has made of it, through
// the server, its default admission plugins, the scheduler and kubectl debug.
func inheritPod(desired, live *corev1.Pod) {
	inheritCompletion(desired, live)
	meta.Inherit(&desired.Labels, live.Labels, corev1.LabelTopologyZone, corev1.LabelTopologyRegion)

	spec, was := &desired.Spec, &live.Spec
	rules.Fill(&spec.NodeName, was.NodeName)
	if spec.PriorityClassName == was.PriorityClassName {
		rules.Fill(&spec.Priority, was.Priority)
		rules.Fill(&spec.PreemptionPolicy, was.PreemptionPolicy)
	}
	if was.ServiceAccountName == "default" && spec.DeprecatedServiceAccount == "" {
		rules.Fill(&spec.ServiceAccountName, was.ServiceAccountName)
	}
	if spec.Overhead == nil && spec.RuntimeClassName != nil {
		spec.Overhead = was.Overhead
	}
	if spec.EphemeralContainers == nil {
		spec.EphemeralContainers = was.EphemeralContainers
	}
	for _, t := range was.Tolerations {
		isDefault := t.Key == corev1.TaintNodeNotReady || t.Key == corev1.TaintNodeUnreachable
		if isDefault && !slices.ContainsFunc(spec.Tolerations, func(own corev1.Toleration) bool { return own.Key == t.Key }) {
			spec.Tolerations = append(spec.Tolerations, t)
		}
	}
	inheritTokenVolume(spec, was)
}

// inheritCompletion repeats what [completePod] did, in whichever release that was.
func inheritCompletion(desired, live *corev1.Pod) {
	newest, completed := report.Collector{Features: feature.Of(feature.Newest)}, desired.DeepCopy()
	defaultPod(&newest.Features, completed)
	completePod(&newest, completed)
	adopt(&desired.Spec.Affinity, completed.Spec.Affinity, live.Spec.Affinity)
	adopt(&desired.Spec.TopologySpreadConstraints, completed.Spec.TopologySpreadConstraints, live.Spec.TopologySpreadConstraints)
	adopt(&desired.Spec.Resources, completed.Spec.Resources, live.Spec.Resources)

	ofPod := completed.Spec.SecurityContext.AppArmorProfile
	completedContainers, liveContainers := containersByName(&completed.Spec), containersByName(&live.Spec)
	for container := range initAndRegularContainers(&desired.Spec) {
		done, was := completedContainers.Find(container.Name), liveContainers.Find(container.Name)
		if was == nil {
			continue
		}
		adopt(&container.SecurityContext, done.SecurityContext, was.SecurityContext)
		if key := appArmorPrefix + container.Name; live.Annotations[key] == appArmorAnnotation(cmp.Or(ownAppArmor(done), ofPod)) {
			meta.Inherit(&desired.Annotations, live.Annotations, key)
		}
	}
}

// adopt gives a field its completed value, if the live pod has that.
func adopt[T any](field *T, completed, live T) {
	if quantity.DeepEqual(completed, live) {
		*field = completed
	}
}

// inheritTokenVolume adds the volume with the service account's token, and its mounts.
func inheritTokenVolume(spec, live *corev1.PodSpec) {
	isToken := func(v corev1.Volume) bool { return strings.HasPrefix(v.Name, "kube-api-access-") }
	i := slices.IndexFunc(live.Volumes, isToken)
	if i < 0 || slices.ContainsFunc(spec.Volumes, isToken) {
		return
	}
	spec.Volumes = append(spec.Volumes, live.Volumes[i])
	liveContainers := containersByName(live)
	for container := range initAndRegularContainers(spec) {
		for _, mount := range cmp.Or(liveContainers.Find(container.Name), &corev1.Container{}).VolumeMounts {
			if mount.Name == live.Volumes[i].Name {
				container.VolumeMounts = append(container.VolumeMounts, mount)
			}
		}
	}
}
