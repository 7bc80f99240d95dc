package pod

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/names"
	"github.com/kuberules/kuberules/internal/report"
)

// volumeUse says how a container can use a volume.
type volumeUse uint8

const (
	unusable volumeUse = iota
	mountOnly
	mountOrDevice
)

// allVolumes checks the list that the pods will have: a volume for each claim
// template, and then those of the template that no claim replaces. The server
// counts in that list.
func (k *Checker) allVolumes(p, claims *report.Path) {
	if len(k.Claims)+len(k.spec.Volumes) == 0 {
		return
	}
	k.volumes = make(map[string]volumeUse, len(k.Claims)+len(k.spec.Volumes))
	claimed := map[string]bool{}
	position := 0
	for i := range k.Claims {
		if name := k.Claims[i].Name; !claimed[name] {
			claimed[name] = true
			k.claimVolume(claims.Index(i).Child("metadata").Child("name"), p.Index(position), name)
			position++
		}
	}
	for i := range k.spec.Volumes {
		if volume := &k.spec.Volumes[i]; !claimed[volume.Name] {
			k.volume(p.Index(i).ReportedAt(p.Index(position)), volume)
			position++
		}
	}
}

func (k *Checker) claimVolume(p, volume *report.Path, name string) {
	if name == "" {
		k.Required(p.ReportedAt(volume.Child("name")), "give the claim template a name")
		k.Required(p.ReportedAt(volume.Child("persistentVolumeClaim").Child("claimName")), "the claims are named after their template: give it a name")
		return
	}
	k.DNSLabel(p.ReportedAt(volume.Child("name")), name)
	if names.IsDNSLabel(name) {
		k.volumes[name] = mountOrDevice
	}
}

func (k *Checker) volume(p *report.Path, volume *corev1.Volume) {
	before := len(k.Errors)
	if k.Present(p.Child("name"), volume.Name, "the volume a name") {
		k.DNSLabel(p.Child("name"), volume.Name)
	}
	if k.volumes[volume.Name] != unusable {
		k.Duplicate(p.Child("name"), volume.Name, "another volume has this name: rename one")
	}
	k.volumeSource(p, volume)

	switch {
	case len(k.Errors) > before:
	case volume.PersistentVolumeClaim != nil || volume.Ephemeral != nil:
		k.volumes[volume.Name] = mountOrDevice
	default:
		k.volumes[volume.Name] = mountOnly
	}
}

// sourceOf returns the name of the volume's source, or "" for the default. Of
// several, the server checks the first in this order.
func (k *Checker) sourceOf(p *report.Path, v *corev1.VolumeSource) string {
	return k.chosen(p,
		member{"emptyDir", v.EmptyDir != nil},
		member{"hostPath", v.HostPath != nil},
		member{"gitRepo", v.GitRepo != nil},
		member{"gcePersistentDisk", v.GCEPersistentDisk != nil},
		member{"awsElasticBlockStore", v.AWSElasticBlockStore != nil},
		member{"secret", v.Secret != nil},
		member{"nfs", v.NFS != nil},
		member{"iscsi", v.ISCSI != nil},
		member{"glusterfs", v.Glusterfs != nil},
		member{"flocker", v.Flocker != nil},
		member{"persistentVolumeClaim", v.PersistentVolumeClaim != nil},
		member{"rbd", v.RBD != nil},
		member{"cinder", v.Cinder != nil},
		member{"cephfs", v.CephFS != nil},
		member{"quobyte", v.Quobyte != nil},
		member{"downwardAPI", v.DownwardAPI != nil},
		member{"fc", v.FC != nil},
		member{"flexVolume", v.FlexVolume != nil},
		member{"configMap", v.ConfigMap != nil},
		member{"azureFile", v.AzureFile != nil},
		member{"vsphereVolume", v.VsphereVolume != nil},
		member{"photonPersistentDisk", v.PhotonPersistentDisk != nil},
		member{"portworxVolume", v.PortworxVolume != nil},
		member{"azureDisk", v.AzureDisk != nil},
		member{"storageos", v.StorageOS != nil},
		member{"projected", v.Projected != nil},
		member{"scaleIO", v.ScaleIO != nil},
		member{"csi", v.CSI != nil},
		member{"ephemeral", v.Ephemeral != nil},
		member{"image", v.Image != nil})
}

func (k *Checker) volumeSource(volume *report.Path, v *corev1.Volume) {
	source := k.sourceOf(volume, &v.VolumeSource)
	switch p := volume.Child(source); source {
	case "emptyDir":
		if limit := v.EmptyDir.SizeLimit; limit != nil && limit.Sign() < 0 {
			k.Forbidden(p.Child("sizeLimit"), "use a size of 0 or more")
		}
	case "hostPath":
		k.hostPath(p, v.HostPath)
	case "gitRepo":
		k.need(p, member{"repository", v.GitRepo.Repository != ""})
		k.relativePath(p.Child("directory"), v.GitRepo.Directory)
	case "secret":
		k.need(p, member{"secretName", v.Secret.SecretName != ""})
		k.fileMode(p.Child("defaultMode"), v.Secret.DefaultMode)
		k.keyFiles(p.Child("items"), v.Secret.Items)
	case "configMap":
		k.need(p, member{"name", v.ConfigMap.Name != ""})
		k.fileMode(p.Child("defaultMode"), v.ConfigMap.DefaultMode)
		k.keyFiles(p.Child("items"), v.ConfigMap.Items)
	case "downwardAPI":
		k.fileMode(p.Child("defaultMode"), v.DownwardAPI.DefaultMode)
		k.downwardFiles(p, v.DownwardAPI.Items)
	case "projected":
		k.projected(p, v.Projected)
	case "persistentVolumeClaim":
		k.need(p, member{"claimName", v.PersistentVolumeClaim.ClaimName != ""})
	case "ephemeral":
		k.ephemeralVolume(p.Child("volumeClaimTemplate"), v.Ephemeral.VolumeClaimTemplate)
	case "csi":
		k.csi(p, v.CSI)
	case "image":
		k.imageVolume(p, v.Image)
	default:
		k.driverVolume(volume, source, v)
	}
	if v.ISCSI != nil {
		k.iscsiInterfaceName(volume.Child("name"), v)
	}
}

func (k *Checker) hostPath(p *report.Path, source *corev1.HostPathVolumeSource) {
	if !k.Present(p.Child("path"), source.Path, "the path on the node") {
		return
	}
	k.noClimbing(p.Child("path"), source.Path)
	report.EmptyOrOneOf(k.Collector, p.Child("type"), ptr.Deref(source.Type, corev1.HostPathUnset),
		corev1.HostPathDirectory, corev1.HostPathDirectoryOrCreate, corev1.HostPathFile, corev1.HostPathFileOrCreate,
		corev1.HostPathSocket, corev1.HostPathCharDev, corev1.HostPathBlockDev)
}

func (k *Checker) csi(p *report.Path, source *corev1.CSIVolumeSource) {
	k.Present(p.Child("driver"), source.Driver, "the driver's name")
	k.DNSSubdomain(p.Child("driver"), strings.ToLower(source.Driver))
	if len(source.Driver) > names.MaxLabel {
		k.TooLong(p.Child("driver"), len(source.Driver), names.MaxLabel)
	}
	if ref := source.NodePublishSecretRef; ref != nil && k.Present(p.Child("nodePublishSecretRef").Child("name"), ref.Name, "the Secret's name") {
		k.DNSSubdomain(p.Odd(report.CSISecretName), ref.Name)
	}
}

func (k *Checker) keyFiles(p *report.Path, items []corev1.KeyToPath) {
	for i, item := range items {
		p := p.Index(i)
		k.Present(p.Child("key"), item.Key, "the key to read")
		k.filePath(p.Child("path"), item.Path)
		k.fileMode(p.Child("mode"), item.Mode)
	}
}

func (k *Checker) downwardFiles(p *report.Path, items []corev1.DownwardAPIVolumeFile) {
	for i := range items {
		k.downwardFile(p.OddIndex(report.DownwardAPIItem, i), &items[i])
	}
}
