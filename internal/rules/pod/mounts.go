package pod

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/value/lists"
)

func (k *checker) mounts(p *report.Path, c *corev1.Container) {
	devices := usesOf(c.VolumeDevices, func(d corev1.VolumeDevice) (string, string) { return d.Name, d.DevicePath })
	var seen lists.Seen[string]
	for i := range c.VolumeMounts {
		mount, at := &c.VolumeMounts[i], p.Index(i)
		if k.volumeName(at.Child("name"), mount.Name) == mountOfImage {
			k.imageMount(at, mount)
		}
		k.bindOptions(at.Child("bindMountOptions"))
		k.Present(at.Child("mountPath"), mount.MountPath, "the path in the container")
		if seen.Again(mount.MountPath) {
			k.Invalid(at.Child("mountPath"), mount.MountPath, "another volume is mounted here: use another path")
		}

		if devices.names.Has(mount.Name) {
			k.Invalid(at.Child("name"), mount.Name, "this volume is in volumeDevices too: keep only one of the two")
		}
		if devices.paths.Has(mount.MountPath) {
			k.Invalid(at.Child("mountPath"), mount.MountPath, "a device has this path: use another")
		}
		if mount.SubPath != "" && mount.SubPathExpr != "" {
			k.Invalid(at.Child("subPathExpr"), mount.SubPathExpr, "subPath is set already: keep only one of the two")
		}
		k.mountOptions(p.OddIndex(report.NoIndex, i), mount, c.SecurityContext)
	}
}

func (k *checker) mountOptions(p *report.Path, mount *corev1.VolumeMount, security *corev1.SecurityContext) {
	k.relativePath(p.Child("subPath"), mount.SubPath)
	k.relativePath(p.Child("subPathExpr"), mount.SubPathExpr)

	propagation := ptr.Deref(mount.MountPropagation, corev1.MountPropagationNone)
	report.OneOf(k.Collector, p.Child("mountPropagation"), propagation,
		corev1.MountPropagationNone, corev1.MountPropagationHostToContainer, corev1.MountPropagationBidirectional)
	if propagation == corev1.MountPropagationBidirectional && (security == nil || !ptr.Deref(security.Privileged, false)) {
		k.Forbidden(p.Child("mountPropagation"), "Bidirectional needs a privileged container: use HostToContainer, or set privileged")
	}

	recursive := ptr.Deref(mount.RecursiveReadOnly, corev1.RecursiveReadOnlyDisabled)
	report.OneOf(k.Collector, p.Child("recursiveReadOnly"), recursive,
		corev1.RecursiveReadOnlyDisabled, corev1.RecursiveReadOnlyIfPossible, corev1.RecursiveReadOnlyEnabled)
	if recursive == corev1.RecursiveReadOnlyIfPossible || recursive == corev1.RecursiveReadOnlyEnabled {
		if !mount.ReadOnly {
			k.Forbidden(p.Child("recursiveReadOnly"), "set readOnly too, or remove it")
		}
		if propagation != corev1.MountPropagationNone {
			k.Forbidden(p.Child("recursiveReadOnly"), "set mountPropagation to None, or remove it")
		}
	}
}

func (k *checker) imageMount(p *report.Path, mount *corev1.VolumeMount) {
	const whole = "this cluster mounts an image only as a whole: remove it"
	if mount.SubPath != "" && !k.On(feature.ImageVolumeSubPaths) {
		k.Invalid(p.Child("subPath"), mount.SubPath, whole)
	}
	if mount.SubPathExpr != "" && !k.On(feature.ImageVolumeSubPaths) {
		k.Invalid(p.Child("subPathExpr"), mount.SubPathExpr, whole)
	}
	if options := report.Newer[[]string](k.Collector, p.Child("bindMountOptions")); options != nil {
		k.Invalid(p.Child("bindMountOptions"), slices.Clone(*options), "an image volume takes no options: remove them")
	}
}

func (k *checker) bindOptions(p *report.Path) {
	options := report.Newer[[]string](k.Collector, p)
	if options == nil {
		return
	}
	var seen lists.Seen[string]
	for i, option := range *options {
		report.OneOf(k.Collector, p.Index(i), option, "noexec", "nodev", "nosuid")
		if seen.Again(option) {
			k.Duplicate(p.Index(i), option, "this option is listed already: remove one")
		}
	}
}

func (k *checker) devices(container *report.Path, c *corev1.Container) {
	if len(c.VolumeDevices) == 0 {
		return
	}
	if !ptr.Deref(k.spec.HostUsers, true) && k.On(feature.UserNamespaceDevicesRefused) && k.refuses(devicesInUserNamespace) {
		k.Forbidden(container.Child("volumeDevices"), "a pod with hostUsers false cannot have devices: remove one of the two")
	}

	mounts := usesOf(c.VolumeMounts, func(m corev1.VolumeMount) (string, string) { return m.Name, m.MountPath })
	earlier := uses{sets.New[string](), sets.New[string]()}
	for i, device := range c.VolumeDevices {
		p := container.Child("volumeDevices").Index(i)
		if use := k.volumeName(p.Child("name"), device.Name); use != unusable && use != mountOrDevice {
			k.Invalid(p.Child("name"), device.Name, "only a claim can be a device: name one, or use volumeMounts")
		}
		if earlier.names.Has(device.Name) || mounts.names.Has(device.Name) {
			k.Invalid(p.Child("name"), device.Name, "the container uses this volume twice: keep only one of the two")
		}
		k.Present(p.Child("devicePath"), device.DevicePath, "the path in the container")
		k.noDotDot(p.Child("devicePath"), device.DevicePath)
		if earlier.paths.Has(device.DevicePath) || mounts.paths.Has(device.DevicePath) {
			k.Invalid(p.Child("devicePath"), device.DevicePath, "another volume has this path: use another")
		}
		earlier.paths.Insert(device.DevicePath)
		if device.Name != "" {
			earlier.names.Insert(device.Name)
		}
	}
}

// volumeName requires the name of a volume, and says what that is good for.
func (k *checker) volumeName(p *report.Path, name string) volumeUse {
	k.Present(p, name, "the name of a volume")
	use := k.volumes[name]
	if use == unusable {
		k.NotFound(p, name, "name a volume or a claim template that exists and has no fault of its own")
	}
	return use
}

// uses are the volumes of a container's mounts or devices, and their paths.
type uses struct{ names, paths sets.Set[string] }

// usesOf counts only the last path of each volume, as the server does.
func usesOf[Use any](list []Use, nameAndPath func(Use) (name, path string)) uses {
	if len(list) == 0 {
		return uses{}
	}
	u := uses{sets.New[string](), sets.New[string]()}
	for _, use := range slices.Backward(list) {
		if name, path := nameAndPath(use); !u.names.Has(name) {
			u.names.Insert(name)
			u.paths.Insert(path)
		}
	}
	return u
}
