package pod

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
)

// PersistentSource checks the source in the spec of the PersistentVolume called name, and
// returns the name of its field, or "" if there is none. Most rules are those of the
// source of the same name in a pod.
func PersistentSource(c *report.Collector, spec *report.Path, name string, s *corev1.PersistentVolumeSource) string {
	k := checker{Collector: c}
	// Of several sources the server checks the first in this order. It checks a flexVolume
	// wherever it stands, and so never calls it one too many.
	earlier := []member{
		{"hostPath", s.HostPath != nil},
		{"gcePersistentDisk", s.GCEPersistentDisk != nil},
		{"awsElasticBlockStore", s.AWSElasticBlockStore != nil},
		{"glusterfs", s.Glusterfs != nil},
		{"flocker", s.Flocker != nil},
		{"nfs", s.NFS != nil},
		{"rbd", s.RBD != nil},
		{"quobyte", s.Quobyte != nil},
		{"cephfs", s.CephFS != nil},
		{"iscsi", s.ISCSI != nil},
		{"cinder", s.Cinder != nil},
		{"fc", s.FC != nil},
	}
	source := k.oneMember(spec, append(earlier,
		member{"flexVolume", s.FlexVolume != nil && countSet(earlier...) == 0},
		member{"azureFile", s.AzureFile != nil},
		member{"vsphereVolume", s.VsphereVolume != nil},
		member{"photonPersistentDisk", s.PhotonPersistentDisk != nil},
		member{"portworxVolume", s.PortworxVolume != nil},
		member{"azureDisk", s.AzureDisk != nil},
		member{"scaleIO", s.ScaleIO != nil},
		member{"local", s.Local != nil},
		member{"storageos", s.StorageOS != nil},
		member{"csi", s.CSI != nil})...)
	if source == "" {
		k.Required(spec, `say where the data is, with a source such as "csi", "nfs" or "local"`)
		return ""
	}

	inPod := &corev1.Volume{VolumeSource: asInPod(s)}
	k.driverVolume(spec, source, inPod)
	if s.FlexVolume != nil && source != "flexVolume" {
		k.driverVolume(spec, "flexVolume", inPod)
	}
	k.persistentFields(spec.Child(source), source, name, s)
	return source
}

// asInPod returns the fields that the sources share with those of a pod, as far as a rule reads them.
func asInPod(s *corev1.PersistentVolumeSource) corev1.VolumeSource {
	v := corev1.VolumeSource{
		AWSElasticBlockStore: s.AWSElasticBlockStore, AzureDisk: s.AzureDisk, FC: s.FC, Flocker: s.Flocker,
		GCEPersistentDisk: s.GCEPersistentDisk, HostPath: s.HostPath, NFS: s.NFS, PhotonPersistentDisk: s.PhotonPersistentDisk,
		PortworxVolume: s.PortworxVolume, Quobyte: s.Quobyte, VsphereVolume: s.VsphereVolume,
	}
	if s := s.AzureFile; s != nil {
		v.AzureFile = &corev1.AzureFileVolumeSource{SecretName: s.SecretName, ShareName: s.ShareName}
	}
	if s := s.CephFS; s != nil {
		v.CephFS = &corev1.CephFSVolumeSource{Monitors: s.Monitors}
	}
	if s := s.Cinder; s != nil {
		v.Cinder = &corev1.CinderVolumeSource{VolumeID: s.VolumeID}
	}
	if s := s.FlexVolume; s != nil {
		v.FlexVolume = &corev1.FlexVolumeSource{Driver: s.Driver, Options: s.Options}
	}
	if s := s.Glusterfs; s != nil {
		v.Glusterfs = &corev1.GlusterfsVolumeSource{EndpointsName: s.EndpointsName, Path: s.Path}
	}
	if s := s.ISCSI; s != nil {
		v.ISCSI = &corev1.ISCSIVolumeSource{
			TargetPortal: s.TargetPortal, IQN: s.IQN, Lun: s.Lun, InitiatorName: s.InitiatorName,
			DiscoveryCHAPAuth: s.DiscoveryCHAPAuth, SessionCHAPAuth: s.SessionCHAPAuth,
		}
		if s.SecretRef != nil {
			v.ISCSI.SecretRef = &corev1.LocalObjectReference{Name: s.SecretRef.Name}
		}
	}
	if s := s.RBD; s != nil {
		v.RBD = &corev1.RBDVolumeSource{CephMonitors: s.CephMonitors, RBDImage: s.RBDImage}
	}
	if s := s.ScaleIO; s != nil {
		v.ScaleIO = &corev1.ScaleIOVolumeSource{Gateway: s.Gateway, System: s.System, VolumeName: s.VolumeName}
	}
	if s := s.StorageOS; s != nil {
		v.StorageOS = &corev1.StorageOSVolumeSource{VolumeName: s.VolumeName, VolumeNamespace: s.VolumeNamespace}
	}
	return v
}

// persistentFields checks what [checker.driverVolume] does not. A PersistentVolume has no
// namespace, so most of that is the namespace of a Secret.
func (k *checker) persistentFields(p *report.Path, source, volumeName string, s *corev1.PersistentVolumeSource) {
	switch source {
	case "azureFile":
		if namespace := s.AzureFile.SecretNamespace; namespace != nil {
			k.Present(p.Child("secretNamespace"), *namespace, "the Secret's namespace, or remove the field")
		}
	case "cinder":
		if ref := s.Cinder.SecretRef; ref != nil {
			k.require(p.Child("secretRef"), member{"name", ref.Name != ""}, member{"namespace", ref.Namespace != ""})
		}
	case "csi":
		k.persistentCSI(p, s.CSI)
	case "glusterfs":
		if namespace := s.Glusterfs.EndpointsNamespace; namespace != nil {
			k.DNSLabel(p.Child("endpointsNamespace"), *namespace)
		}
	case "hostPath":
		k.hostPath(p, s.HostPath)
	case "iscsi":
		if s.ISCSI.InitiatorName != nil {
			k.iscsiInterfaceName(p.Odd(report.TargetPortal), volumeName, s.ISCSI.TargetPortal)
		}
		if ref := s.ISCSI.SecretRef; ref != nil {
			k.require(p.Child("secretRef"), member{"name", ref.Name != ""})
		}
	case "local":
		if k.Present(p.Child("path"), s.Local.Path, "the path on the node") {
			k.noDotDot(p.Child("path"), s.Local.Path)
		}
	case "storageos":
		if ref := s.StorageOS.SecretRef; ref != nil {
			k.require(p.Child("secretRef"), member{"name", ref.Name != ""}, member{"namespace", ref.Namespace != ""})
		}
	}
}

// persistentCSI leaves out nodeStageSecretRef, as the server does.
func (k *checker) persistentCSI(p *report.Path, csi *corev1.CSIPersistentVolumeSource) {
	k.csiDriver(p.Child("driver"), csi.Driver)
	k.Present(p.Child("volumeHandle"), csi.VolumeHandle, "the name by which the driver knows the volume")
	k.secretInNamespace(p.Child("controllerPublishSecretRef"), csi.ControllerPublishSecretRef)
	k.secretInNamespace(p.Child("controllerExpandSecretRef"), csi.ControllerExpandSecretRef)
	k.secretInNamespace(p.Child("nodePublishSecretRef"), csi.NodePublishSecretRef)
	k.secretInNamespace(p.Child("nodeExpandSecretRef"), csi.NodeExpandSecretRef)
}

func (k *checker) secretInNamespace(p *report.Path, ref *corev1.SecretReference) {
	if ref == nil {
		return
	}
	k.RequiredDNSSubdomain(p.Child("name"), ref.Name, "the Secret's name")
	k.RequiredDNSLabel(p.Child("namespace"), ref.Namespace, "the Secret's namespace")
}

// DefaultPersistentSource fills in the defaults of a PersistentVolume's source.
func DefaultPersistentSource(s *corev1.PersistentVolumeSource) {
	if s := s.HostPath; s != nil {
		rules.FillPointer(&s.Type, corev1.HostPathUnset)
	}
	if s := s.ISCSI; s != nil {
		rules.Fill(&s.ISCSIInterface, defaultISCSIInterface)
	}
	if s := s.RBD; s != nil {
		defaultRBD(&s.RBDPool, &s.RadosUser, &s.Keyring)
	}
	if s := s.ScaleIO; s != nil {
		defaultScaleIO(&s.StorageMode, &s.FSType)
	}
	defaultAzureDisk(s.AzureDisk)
}

// WarnPersistentSource warns of each source in the spec of a PersistentVolume that nodes no longer mount.
func WarnPersistentSource(c *report.Collector, spec *report.Path, s *corev1.PersistentVolumeSource) {
	inPod := asInPod(s)
	inPod.Flocker, inPod.Quobyte = nil, nil // of which the server warns only in a pod
	warnRetiredSources(c, spec, &inPod, "use a CSI driver")
}
