package pod

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/value/names"
)

// volumeUse says how a container can use a volume.
type volumeUse uint8

const (
	unusable volumeUse = iota
	mountOnly
	mountOfImage
	mountOrDevice
)

// allVolumes checks the list that the pods will have: a volume for each claim
// template, and then those of the template that no claim replaces. The server
// counts in that list.
func (k *checker) allVolumes(p, claims *report.Path) {
	if len(k.claims)+len(k.spec.Volumes) == 0 {
		return
	}
	k.volumes = make(map[string]volumeUse, len(k.claims)+len(k.spec.Volumes))
	claimed := map[string]bool{}
	position := 0
	for i := range k.claims {
		if name := k.claims[i].Name; !claimed[name] {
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

func (k *checker) claimVolume(p, volume *report.Path, name string) {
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

func (k *checker) volume(p *report.Path, volume *corev1.Volume) {
	before := len(k.Errors)
	k.RequiredDNSLabel(p.Child("name"), volume.Name, "the volume a name")
	if k.volumes[volume.Name] != unusable {
		k.Duplicate(p.Child("name"), volume.Name, "another volume has this name: rename one")
	}
	k.volumeSource(p, volume)

	switch {
	case len(k.Errors) > before:
	case volume.PersistentVolumeClaim != nil || volume.Ephemeral != nil:
		k.volumes[volume.Name] = mountOrDevice
	case volume.Image != nil:
		k.volumes[volume.Name] = mountOfImage
	default:
		k.volumes[volume.Name] = mountOnly
	}
}

// sourceOf returns the name of the volume's source, or "" for the default. Of
// several, the server checks the first in this order.
func (k *checker) sourceOf(p *report.Path, v *corev1.VolumeSource) string {
	return k.oneMember(p,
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
		member{"image", v.Image != nil && (k.On(feature.ImageVolume) || k.On(feature.ImageVolumeOutlivesGate))})
}

func (k *checker) volumeSource(volume *report.Path, v *corev1.Volume) {
	source := k.sourceOf(volume, &v.VolumeSource)
	switch p := volume.Child(source); source {
	case "":
		if v.Image != nil {
			k.Required(volume, "this cluster takes no image volume while its gate is off: give another source")
		}
	case "emptyDir":
		k.emptyDir(p, v.EmptyDir)
	case "hostPath":
		k.hostPath(p, v.HostPath)
	case "gitRepo":
		k.require(p, member{"repository", v.GitRepo.Repository != ""})
		k.relativePath(p.Child("directory"), v.GitRepo.Directory)
	case "secret":
		k.require(p, member{"secretName", v.Secret.SecretName != ""})
		k.fileDefaults(p, v.Secret.DefaultMode)
		k.keyFiles(p.Child("items"), v.Secret.Items)
	case "configMap":
		k.require(p, member{"name", v.ConfigMap.Name != ""})
		k.fileDefaults(p, v.ConfigMap.DefaultMode)
		k.keyFiles(p.Child("items"), v.ConfigMap.Items)
	case "downwardAPI":
		k.fileDefaults(p, v.DownwardAPI.DefaultMode)
		k.downwardFiles(p, v.DownwardAPI.Items)
	case "projected":
		k.projected(p, v.Projected)
	case "persistentVolumeClaim":
		k.require(p, member{"claimName", v.PersistentVolumeClaim.ClaimName != ""})
	case "ephemeral":
		k.ephemeralVolume(p.Child("volumeClaimTemplate"), v.Ephemeral.VolumeClaimTemplate)
		k.ephemeralClaimName(volume.Child("name"), v.Name)
	case "csi":
		k.csi(p, v.CSI)
	case "image":
		k.imageVolume(p, v.Image)
	default:
		k.driverVolume(volume, source, v)
	}
	if v.ISCSI != nil && v.ISCSI.InitiatorName != nil {
		k.iscsiInterfaceName(volume.Child("name"), v.Name, v.ISCSI.TargetPortal)
	}
}
