package pod

import (
	"maps"
	"net"
	"regexp"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/report"
)

// driverVolume checks the sources that name a storage system. Most only have
// fields that are required.
func (k *checker) driverVolume(volume *report.Path, source string, v *corev1.Volume) {
	switch p := volume.Child(source); source {
	case "awsElasticBlockStore":
		k.require(p, member{"volumeID", v.AWSElasticBlockStore.VolumeID != ""})
		k.unitNumber(p.Child("partition"), v.AWSElasticBlockStore.Partition)
	case "azureDisk":
		k.azureDisk(p, v.AzureDisk)
	case "azureFile":
		k.require(p, member{"secretName", v.AzureFile.SecretName != ""}, member{"shareName", v.AzureFile.ShareName != ""})
	case "cephfs":
		k.require(p, member{"monitors", len(v.CephFS.Monitors) > 0})
	case "cinder":
		k.require(p, member{"volumeID", v.Cinder.VolumeID != ""})
		k.secretRef(p, v.Cinder.SecretRef)
	case "fc":
		k.fibreChannel(p, v.FC)
	case "flexVolume":
		k.flexVolume(p, v.FlexVolume)
	case "flocker":
		k.flocker(p, v.Flocker)
	case "gcePersistentDisk":
		p := volume.Odd(report.GCEPersistentDisk)
		k.require(p, member{"pdName", v.GCEPersistentDisk.PDName != ""})
		k.unitNumber(p.Child("partition"), v.GCEPersistentDisk.Partition)
	case "glusterfs":
		k.require(p, member{"endpoints", v.Glusterfs.EndpointsName != ""}, member{"path", v.Glusterfs.Path != ""})
	case "iscsi":
		k.iscsi(p, v.ISCSI)
	case "nfs":
		k.require(p, member{"server", v.NFS.Server != ""}, member{"path", v.NFS.Path != ""})
		if !strings.HasPrefix(v.NFS.Path, "/") {
			k.Invalid(p.Child("path"), v.NFS.Path, `start the path with "/"`)
		}
	case "photonPersistentDisk":
		k.require(p, member{"pdID", v.PhotonPersistentDisk.PdID != ""})
	case "portworxVolume":
		k.require(p, member{"volumeID", v.PortworxVolume.VolumeID != ""})
	case "quobyte":
		k.quobyte(p, v.Quobyte)
	case "rbd":
		k.require(p, member{"monitors", len(v.RBD.CephMonitors) > 0}, member{"image", v.RBD.RBDImage != ""})
	case "scaleIO":
		s := v.ScaleIO
		k.require(p, member{"gateway", s.Gateway != ""}, member{"system", s.System != ""}, member{"volumeName", s.VolumeName != ""})
	case "storageos":
		k.storageOS(p, v.StorageOS)
	case "vsphereVolume":
		k.require(p, member{"volumePath", v.VsphereVolume.VolumePath != ""})
	}
}

// unitNumber checks a partition or a LUN.
func (k *checker) unitNumber(p *report.Path, n int32) { k.InRange(p, int64(n), 0, 255) }

func (k *checker) secretRef(p *report.Path, ref *corev1.LocalObjectReference) {
	if ref != nil {
		k.Present(p.Child("secretRef").Child("name"), ref.Name, "the Secret's name")
	}
}

func (k *checker) azureDisk(p *report.Path, disk *corev1.AzureDiskVolumeSource) {
	k.require(p, member{"diskName", disk.DiskName != ""}, member{"diskURI", disk.DataDiskURI != ""})
	report.NilOrOneOf(k.Collector, p.Child("cachingMode"), disk.CachingMode,
		corev1.AzureDataDiskCachingNone, corev1.AzureDataDiskCachingReadOnly, corev1.AzureDataDiskCachingReadWrite)
	report.NilOrOneOf(k.Collector, p.Child("kind"), disk.Kind,
		corev1.AzureSharedBlobDisk, corev1.AzureDedicatedBlobDisk, corev1.AzureManagedDisk)

	prefix := "https://"
	if ptr.Deref(disk.Kind, corev1.AzureSharedBlobDisk) == corev1.AzureManagedDisk {
		prefix = "/subscriptions/"
	}
	if !strings.HasPrefix(disk.DataDiskURI, prefix) {
		k.Unsupported(p.Child("diskURI"), disk.DataDiskURI, "for this kind of disk, start the URI with %q", prefix)
	}
}

func (k *checker) fibreChannel(p *report.Path, fc *corev1.FCVolumeSource) {
	if len(fc.TargetWWNs) == 0 {
		if len(fc.WWIDs) == 0 {
			k.Required(p.Child("targetWWNs"), "give targetWWNs and lun, or wwids")
		}
		return
	}
	if len(fc.WWIDs) > 0 {
		k.Invalid(p.Child("targetWWNs"), slices.Clone(fc.TargetWWNs), "wwids is set too: keep only one of the two")
	}
	k.require(p, member{"lun", fc.Lun != nil})
	k.unitNumber(p.Child("lun"), ptr.Deref(fc.Lun, 0))
}

func (k *checker) flexVolume(p *report.Path, flex *corev1.FlexVolumeSource) {
	k.require(p, member{"driver", flex.Driver != ""})
	for _, key := range slices.Sorted(maps.Keys(flex.Options)) {
		k.notKubernetesDomain(p.Child("options").Key(key), key)
	}
}

func (k *checker) flocker(p *report.Path, flocker *corev1.FlockerVolumeSource) {
	switch {
	case flocker.DatasetName == "" && flocker.DatasetUUID == "":
		k.Required(p, "give datasetName or datasetUUID")
	case flocker.DatasetName != "" && flocker.DatasetUUID != "":
		k.Invalid(p, flocker.DatasetName, "give datasetName or datasetUUID, not both")
	}
	if strings.Contains(flocker.DatasetName, "/") {
		k.Invalid(p.Child("datasetName"), flocker.DatasetName, `remove the "/"`)
	}
}

func (k *checker) quobyte(p *report.Path, quobyte *corev1.QuobyteVolumeSource) {
	const maxTenant = 64
	switch {
	case quobyte.Registry == "":
		k.Required(p.Child("registry"), "give host:port pairs, separated by commas")
	case len(quobyte.Tenant) > maxTenant:
		k.Required(p.Child("tenant"), "give a tenant of at most %d characters", maxTenant)
	default:
		// Go 1.24 would move p to the heap, for every volume, to range over SplitSeq.
		for _, pair := range strings.Split(quobyte.Registry, ",") {
			if _, _, err := net.SplitHostPort(pair); err != nil {
				k.Invalid(p.Child("registry"), pair, "use host:port pairs, separated by commas")
			}
		}
	}
	k.require(p, member{"volume", quobyte.Volume != ""})
}

func (k *checker) storageOS(p *report.Path, source *corev1.StorageOSVolumeSource) {
	k.RequiredDNSLabel(p.Child("volumeName"), source.VolumeName, "the volume's name")
	if source.VolumeNamespace != "" {
		k.DNSLabel(p.Child("volumeNamespace"), source.VolumeNamespace)
	}
	k.secretRef(p, source.SecretRef)
}

func (k *checker) iscsi(p *report.Path, iscsi *corev1.ISCSIVolumeSource) {
	k.require(p, member{"targetPortal", iscsi.TargetPortal != ""})
	if k.Present(p.Child("iqn"), iscsi.IQN, "the target's name") {
		k.iscsiName(p.Child("iqn"), iscsi.IQN)
	}
	if iscsi.InitiatorName != nil {
		k.iscsiName(p.Odd(report.InitiatorName), *iscsi.InitiatorName)
	}
	k.unitNumber(p.Child("lun"), iscsi.Lun)
	if (iscsi.DiscoveryCHAPAuth || iscsi.SessionCHAPAuth) && iscsi.SecretRef == nil {
		k.Required(p.Child("secretRef"), "CHAP needs a Secret: name one")
	}
}

// iscsiSyntax is the three name formats of RFC 3720 and RFC 3980, as loosely as
// the server reads them.
var iscsiSyntax = sync.OnceValue(func() *regexp.Regexp {
	const qualified = `\.\d{4}-\d\d\.[[:alnum:].-]+:[^\s,;*&$|]+`
	return regexp.MustCompile(`^(?:(?:iqn(?s:.*))?iqn` + qualified + `|eui.[[:alnum:]]{16}|naa.[[:alnum:]]{32})$`)
})

func (k *checker) iscsiName(p *report.Path, name string) {
	if !iscsiSyntax().MatchString(name) {
		k.Invalid(p, name, `use a name such as "iqn.2001-04.com.example:disk", or "eui." and 16 digits, or "naa." and 32`)
	}
}

// iscsiInterfaceName checks the name that the node makes for a custom initiator.
func (k *checker) iscsiInterfaceName(p *report.Path, volume, portal string) {
	const limit = 64
	if len(volume)+len(":")+len(portal) > limit {
		k.Invalid(p, volume, "with initiatorName, shorten <name>:<targetPortal> to %d characters", limit)
	}
}
