package defaults

import corev1 "k8s.io/api/core/v1"

const tokenLifetimeSeconds = 3600

func volume(source *corev1.VolumeSource) {
	if *source == (corev1.VolumeSource{}) {
		source.EmptyDir = &corev1.EmptyDirVolumeSource{}
	}
	if s := source.HostPath; s != nil {
		fillPointer(&s.Type, corev1.HostPathUnset)
	}
	if s := source.Secret; s != nil {
		fillPointer(&s.DefaultMode, corev1.SecretVolumeSourceDefaultMode)
	}
	if s := source.ConfigMap; s != nil {
		fillPointer(&s.DefaultMode, corev1.ConfigMapVolumeSourceDefaultMode)
	}
	if s := source.DownwardAPI; s != nil {
		fillPointer(&s.DefaultMode, corev1.DownwardAPIVolumeSourceDefaultMode)
		downwardFiles(s.Items)
	}
	if s := source.Projected; s != nil {
		projected(s)
	}
	if s := source.Ephemeral; s != nil && s.VolumeClaimTemplate != nil {
		claimSpec(&s.VolumeClaimTemplate.Spec)
	}
	networkDisk(source)
}

func projected(volume *corev1.ProjectedVolumeSource) {
	fillPointer(&volume.DefaultMode, corev1.ProjectedVolumeSourceDefaultMode)
	for _, source := range volume.Sources {
		if s := source.DownwardAPI; s != nil {
			downwardFiles(s.Items)
		}
		if s := source.ServiceAccountToken; s != nil {
			fillPointer(&s.ExpirationSeconds, tokenLifetimeSeconds)
		}
	}
}

func downwardFiles(files []corev1.DownwardAPIVolumeFile) {
	for i := range files {
		fieldSelector(files[i].FieldRef)
	}
}

func networkDisk(source *corev1.VolumeSource) {
	if s := source.ISCSI; s != nil {
		fill(&s.ISCSIInterface, "default")
	}
	if s := source.RBD; s != nil {
		fill(&s.RBDPool, "rbd")
		fill(&s.RadosUser, "admin")
		fill(&s.Keyring, "/etc/ceph/keyring")
	}
	if s := source.AzureDisk; s != nil {
		fillPointer(&s.CachingMode, corev1.AzureDataDiskCachingReadWrite)
		fillPointer(&s.Kind, corev1.AzureSharedBlobDisk)
		fillPointer(&s.FSType, "ext4")
		fillPointer(&s.ReadOnly, false)
	}
	if s := source.ScaleIO; s != nil {
		fill(&s.StorageMode, "ThinProvisioned")
		fill(&s.FSType, "xfs")
	}
}
