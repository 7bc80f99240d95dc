package podstate

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/value/lists"
)

// The kinds of a [Reference].
const (
	ConfigMap = "ConfigMap"
	Secret    = "Secret"
	Claim     = "PersistentVolumeClaim"
)

// Use is what a pod does with an object that it refers to.
type Use int

// The uses.
const (
	Volume Use = iota
	ProjectedVolume
	// VolumeCredentials is for a Secret with which a driver mounts a volume.
	VolumeCredentials
	// Env is for the variables of a container or an init container.
	Env
	EphemeralEnv
	ImagePull
)

// Reference is a field of a pod that names a ConfigMap, a Secret or a claim in its namespace.
type Reference struct {
	Use        Use
	Kind, Name string
	// Field is its path, such as "spec.volumes[0].secret.secretName".
	Field string
	// Keys are those that the pod asks for by name.
	Keys     []string
	Optional bool
}

// References returns those of the volumes, of the containers in the order in which they start, and of the image pulls.
func References(spec *corev1.PodSpec) []Reference {
	var all references
	for i := range spec.Volumes {
		all.addVolume(i, &spec.Volumes[i])
	}
	for i := range spec.InitContainers {
		all.addEnv(Env, "initContainers", i, &spec.InitContainers[i])
	}
	for i := range spec.Containers {
		all.addEnv(Env, "containers", i, &spec.Containers[i])
	}
	for i := range spec.EphemeralContainers {
		all.addEnv(EphemeralEnv, "ephemeralContainers", i, (*corev1.Container)(&spec.EphemeralContainers[i].EphemeralContainerCommon))
	}
	for i, secret := range spec.ImagePullSecrets {
		all.add(ImagePull, Secret, secret.Name, fmt.Sprintf("spec.imagePullSecrets[%d].name", i), nil)
	}
	return all
}

type references []Reference

func (all *references) add(use Use, kind, name, field string, optional *bool, keys ...string) {
	*all = append(*all, Reference{Use: use, Kind: kind, Name: name, Field: field, Keys: keys, Optional: ptr.Deref(optional, false)})
}

func (all *references) addVolume(i int, v *corev1.Volume) {
	field := func(below string) string { return fmt.Sprintf("spec.volumes[%d]%s", i, below) }
	switch {
	case v.PersistentVolumeClaim != nil:
		all.add(Volume, Claim, v.PersistentVolumeClaim.ClaimName, field(".persistentVolumeClaim.claimName"), nil)
	case v.ConfigMap != nil:
		all.add(Volume, ConfigMap, v.ConfigMap.Name, field(".configMap.name"), v.ConfigMap.Optional, keysOf(v.ConfigMap.Items)...)
	case v.Secret != nil:
		all.add(Volume, Secret, v.Secret.SecretName, field(".secret.secretName"), v.Secret.Optional, keysOf(v.Secret.Items)...)
	case v.Projected != nil:
		for j, source := range v.Projected.Sources {
			if from := source.ConfigMap; from != nil {
				all.add(ProjectedVolume, ConfigMap, from.Name, field(fmt.Sprintf(".projected.sources[%d].configMap.name", j)), from.Optional, keysOf(from.Items)...)
			}
			if from := source.Secret; from != nil {
				all.add(ProjectedVolume, Secret, from.Name, field(fmt.Sprintf(".projected.sources[%d].secret.name", j)), from.Optional, keysOf(from.Items)...)
			}
		}
	default:
		if secret := credentialsOf(v); secret != nil {
			all.add(VolumeCredentials, Secret, secret.Name, field(""), nil)
		}
	}
}

func keysOf(items []corev1.KeyToPath) []string {
	return lists.Map(items, func(item corev1.KeyToPath) string { return item.Key })
}

func credentialsOf(v *corev1.Volume) *corev1.LocalObjectReference {
	switch {
	case v.AzureFile != nil:
		return &corev1.LocalObjectReference{Name: v.AzureFile.SecretName}
	case v.CSI != nil:
		return v.CSI.NodePublishSecretRef
	case v.CephFS != nil:
		return v.CephFS.SecretRef
	case v.Cinder != nil:
		return v.Cinder.SecretRef
	case v.FlexVolume != nil:
		return v.FlexVolume.SecretRef
	case v.ISCSI != nil:
		return v.ISCSI.SecretRef
	case v.RBD != nil:
		return v.RBD.SecretRef
	case v.ScaleIO != nil:
		return v.ScaleIO.SecretRef
	case v.StorageOS != nil:
		return v.StorageOS.SecretRef
	}
	return nil
}

func (all *references) addEnv(use Use, list string, i int, container *corev1.Container) {
	field := func(variables string, j int, below string) string {
		return fmt.Sprintf("spec.%s[%d].%s[%d].%s.name", list, i, variables, j, below)
	}
	for j, source := range container.EnvFrom {
		if from := source.ConfigMapRef; from != nil {
			all.add(use, ConfigMap, from.Name, field("envFrom", j, "configMapRef"), from.Optional)
		}
		if from := source.SecretRef; from != nil {
			all.add(use, Secret, from.Name, field("envFrom", j, "secretRef"), from.Optional)
		}
	}
	for j, variable := range container.Env {
		source := ptr.Deref(variable.ValueFrom, corev1.EnvVarSource{})
		if from := source.ConfigMapKeyRef; from != nil {
			all.add(use, ConfigMap, from.Name, field("env", j, "valueFrom.configMapKeyRef"), from.Optional, from.Key)
		}
		if from := source.SecretKeyRef; from != nil {
			all.add(use, Secret, from.Name, field("env", j, "valueFrom.secretKeyRef"), from.Optional, from.Key)
		}
	}
}
