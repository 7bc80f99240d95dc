package pod

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/value/names"
)

func (k *checker) emptyDir(p *report.Path, source *corev1.EmptyDirVolumeSource) {
	if limit := source.SizeLimit; limit != nil && limit.Sign() < 0 {
		k.Forbidden(p.Child("sizeLimit"), "use a size of 0 or more")
	}
	if mode := report.Newer[int32](k.Collector, p.Child("mode")); mode != nil && (*mode < 0 || *mode > 0o1777) {
		k.Invalid(p.Child("mode"), *mode, "use a mode from 0 to 01777; JSON has no octal, so there 0755 is 493")
	}
}

func (k *checker) imageVolume(p *report.Path, source *corev1.ImageVolumeSource) {
	if source.Reference == "" && (k.bare || (k.On(feature.TemplateImageReference) && k.refuses(imageWithoutReference))) {
		k.imageReference(p, source)
	}
	if source.PullPolicy != "" || !k.On(feature.ImageVolume) { // with the gate it has a default
		report.RequiredOneOf(k.Collector, p.Child("pullPolicy"), source.PullPolicy, corev1.PullAlways, corev1.PullIfNotPresent, corev1.PullNever)
	}
}

func (k *checker) imageReference(p *report.Path, source *corev1.ImageVolumeSource) {
	k.Present(p.Child("reference"), source.Reference, "the image to mount")
}

func (k *checker) hostPath(p *report.Path, source *corev1.HostPathVolumeSource) {
	if !k.Present(p.Child("path"), source.Path, "the path on the node") {
		return
	}
	k.noDotDot(p.Child("path"), source.Path)
	report.EmptyOrOneOf(k.Collector, p.Child("type"), ptr.Deref(source.Type, corev1.HostPathUnset),
		corev1.HostPathDirectory, corev1.HostPathDirectoryOrCreate, corev1.HostPathFile, corev1.HostPathFileOrCreate,
		corev1.HostPathSocket, corev1.HostPathCharDev, corev1.HostPathBlockDev)
}

func (k *checker) csiDriver(p *report.Path, name string) {
	if k.Present(p, name, "the driver's name") || !k.On(feature.EmptyCSIDriverOnlyRequired) {
		k.DNSSubdomain(p, strings.ToLower(name))
	}
	if len(name) > names.MaxLabel {
		k.TooLong(p, len(name), names.MaxLabel)
	}
}

func (k *checker) csi(p *report.Path, source *corev1.CSIVolumeSource) {
	k.csiDriver(p.Child("driver"), source.Driver)
	if ref := source.NodePublishSecretRef; ref != nil && k.Present(p.Child("nodePublishSecretRef").Child("name"), ref.Name, "the Secret's name") {
		k.DNSSubdomain(p.Odd(report.CSISecretName), ref.Name)
	}
}

// fileDefaults checks what the volume at p gives the files that do not say otherwise.
func (k *checker) fileDefaults(p *report.Path, mode *int32) {
	k.fileMode(p.Child("defaultMode"), mode)
	k.fileOwner(p.Child("defaultUser"))
}

func (k *checker) keyFiles(p *report.Path, items []corev1.KeyToPath) {
	for i, item := range items {
		p := p.Index(i)
		k.Present(p.Child("key"), item.Key, "the key to read")
		k.filePath(p.Child("path"), item.Path)
		k.fileMode(p.Child("mode"), item.Mode)
		k.fileOwner(p.Child("user"))
	}
}

func (k *checker) downwardFiles(p *report.Path, items []corev1.DownwardAPIVolumeFile) {
	for i := range items {
		k.downwardFile(p.OddIndex(report.DownwardAPIItem, i), &items[i])
	}
}
