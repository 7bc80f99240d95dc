package pod

import (
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
)

// dropImageVolumes removes whole volumes, and their mounts with them.
func dropImageVolumes(spec *corev1.PodSpec) {
	dropped := sets.New[string]()
	spec.Volumes = slices.DeleteFunc(spec.Volumes, func(v corev1.Volume) bool {
		if v.Image != nil {
			dropped.Insert(v.Name)
		}
		return v.Image != nil
	})
	for _, c := range containers(spec) {
		c.VolumeMounts = slices.DeleteFunc(c.VolumeMounts, func(m corev1.VolumeMount) bool { return dropped.Has(m.Name) })
	}
}

// replaceImageVolumes puts a volume or a mount that no rule objects to in the place
// of each that would be dropped.
func replaceImageVolumes(spec *corev1.PodSpec) {
	standIns := map[string]string{}
	for i, volume := range spec.Volumes {
		if volume.Image != nil {
			standIns[volume.Name] = "dropped-image-volume-" + strconv.Itoa(i)
			spec.Volumes[i] = corev1.Volume{Name: standIns[volume.Name]}
		}
	}
	for _, c := range containers(spec) {
		for i, mount := range c.VolumeMounts {
			if name, dropped := standIns[mount.Name]; dropped {
				c.VolumeMounts[i] = corev1.VolumeMount{Name: name, MountPath: name + "/" + strconv.Itoa(i)}
			}
		}
	}
}
