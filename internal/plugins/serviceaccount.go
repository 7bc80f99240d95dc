package plugins

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/value/lists"
	"github.com/kuberules/kuberules/internal/value/podstate"
)

const (
	tokenVolumePrefix = "kube-api-access-"
	tokenMountPath    = "/var/run/secrets/kubernetes.io/serviceaccount"
	// mountableSecrets is the annotation by which an account keeps its pods to its own secrets.
	mountableSecrets = "kubernetes.io/enforce-mountable-secrets"
)

// addServiceAccount gives a pod its account, and that account's token and pull secrets.
func addServiceAccount(p *Pass, pod *corev1.Pod) error {
	if podstate.IsMirror(pod) {
		return checkServiceAccount(p)
	}
	spec := &pod.Spec
	defaultAccount(spec)
	account := cmp.Or(get[*corev1.ServiceAccount](p, pod.Namespace, spec.ServiceAccountName), new(corev1.ServiceAccount))
	if ptr.Deref(cmp.Or(spec.AutomountServiceAccountToken, account.AutomountServiceAccountToken), true) {
		suffix := "xxxxx" // a check says the same each time
		if p.verdict == nil {
			suffix = rand.String(len(suffix))
		}
		mountToken(spec, tokenVolumePrefix+suffix)
	}
	if len(spec.ImagePullSecrets) == 0 {
		spec.ImagePullSecrets = slices.Clone(account.ImagePullSecrets)
	}
	return checkServiceAccount(p)
}

func defaultAccount(spec *corev1.PodSpec) {
	spec.ServiceAccountName = cmp.Or(spec.ServiceAccountName, "default")
	spec.DeprecatedServiceAccount = spec.ServiceAccountName
}

func hasToken(volume corev1.Volume) bool {
	return volume.Projected != nil && slices.ContainsFunc(volume.Projected.Sources, func(s corev1.VolumeProjection) bool { return s.ServiceAccountToken != nil })
}

// mountToken adds a volume of this name, unless the pod has one for the token or needs none.
func mountToken(spec *corev1.PodSpec, name string) {
	existing := slices.IndexFunc(spec.Volumes, func(v corev1.Volume) bool { return strings.HasPrefix(v.Name, tokenVolumePrefix) })
	if existing >= 0 {
		name = spec.Volumes[existing].Name
	}
	mounted := false
	for _, container := range containers(spec) {
		if !slices.ContainsFunc(container.VolumeMounts, func(m corev1.VolumeMount) bool { return m.MountPath == tokenMountPath }) {
			container.VolumeMounts = append(container.VolumeMounts, corev1.VolumeMount{Name: name, ReadOnly: true, MountPath: tokenMountPath})
			mounted = true
		}
	}
	if mounted && existing < 0 {
		spec.Volumes = append(spec.Volumes, corev1.Volume{Name: name, VolumeSource: corev1.VolumeSource{Projected: tokenFiles()}})
	}
}

func tokenFiles() *corev1.ProjectedVolumeSource {
	const lifetime = 3607 // seconds; the server takes this number to mean a token that it may extend
	return &corev1.ProjectedVolumeSource{
		DefaultMode: ptr.To(corev1.ProjectedVolumeSourceDefaultMode),
		Sources: []corev1.VolumeProjection{
			{ServiceAccountToken: &corev1.ServiceAccountTokenProjection{Path: corev1.ServiceAccountTokenKey, ExpirationSeconds: ptr.To[int64](lifetime)}},
			{ConfigMap: &corev1.ConfigMapProjection{
				LocalObjectReference: corev1.LocalObjectReference{Name: "kube-root-ca.crt"},
				Items:                []corev1.KeyToPath{{Key: corev1.ServiceAccountRootCAKey, Path: corev1.ServiceAccountRootCAKey}},
			}},
			{DownwardAPI: &corev1.DownwardAPIProjection{Items: []corev1.DownwardAPIVolumeFile{
				{Path: corev1.ServiceAccountNamespaceKey, FieldRef: &corev1.ObjectFieldSelector{APIVersion: "v1", FieldPath: "metadata.namespace"}},
			}}},
		},
	}
}

// checkServiceAccount requires the account of a new pod, or of one that gets an ephemeral container.
func checkServiceAccount(p *Pass) error {
	pod, isPod := p.Object.Typed.(*corev1.Pod)
	switch {
	case !isPod || !p.isCreate() && p.Subresource != "ephemeralcontainers":
		return nil
	case podstate.IsMirror(pod) && p.isCreate():
		return p.forbid(mirrorFaults(&pod.Spec)...)
	}
	account := get[*corev1.ServiceAccount](p, pod.Namespace, pod.Spec.ServiceAccountName)
	if account == nil {
		return p.forbidAbsent("spec.serviceAccountName", "ServiceAccount", pod.Spec.ServiceAccountName)
	}
	if enforced, _ := strconv.ParseBool(account.Annotations[mountableSecrets]); !enforced {
		return nil
	}
	secrets := lists.Map(account.Secrets, func(secret corev1.ObjectReference) string { return secret.Name })
	if !p.isCreate() {
		return p.failInternally(unlistedSecrets(pod, "secrets", secrets, podstate.EphemeralEnv))
	}
	pullSecrets := lists.Map(account.ImagePullSecrets, func(secret corev1.LocalObjectReference) string { return secret.Name })
	return p.forbid(slices.Concat(
		unlistedSecrets(pod, "secrets", secrets, podstate.Volume, podstate.Env),
		unlistedSecrets(pod, "imagePullSecrets", pullSecrets, podstate.ImagePull),
	)...)
}

// unlistedSecrets finds the Secrets that a pod has for one of the uses, and that a list of its account lacks.
func unlistedSecrets(pod *corev1.Pod, list string, names []string, uses ...podstate.Use) (faults []Fault) {
	listed := sets.New(names...)
	for _, ref := range podstate.References(&pod.Spec) {
		if ref.Kind == podstate.Secret && slices.Contains(uses, ref.Use) && !listed.Has(ref.Name) {
			faults = append(faults, faultf(ref.Field, "the ServiceAccount %q has %s: add %q to its %s", pod.Spec.ServiceAccountName, mountableSecrets, ref.Name, list))
		}
	}
	return faults
}

// mirrorFaults finds the fields that a mirror pod cannot have, as its kubelet reads it from a file.
func mirrorFaults(spec *corev1.PodSpec) (faults []Fault) {
	if spec.ServiceAccountName != "" {
		faults = append(faults, faultf("spec.serviceAccountName", "a mirror pod has no account: remove this"))
	}
	for _, ref := range podstate.References(spec) {
		if ref.Kind == podstate.Secret {
			faults = append(faults, faultf(ref.Field, "a mirror pod cannot read a Secret: remove this"))
		}
	}
	for i, volume := range spec.Volumes {
		if hasToken(volume) {
			faults = append(faults, faultf(fmt.Sprintf("spec.volumes[%d].projected", i), "a mirror pod cannot read a token: remove this"))
		}
	}
	return faults
}
