package statefulsettest

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"
)

func claimTemplates(t *rapid.T) (claims []corev1.PersistentVolumeClaim) {
	for _, name := range subset(t, "claims", 0, "data", "wal", "logs-1") {
		claim := corev1.PersistentVolumeClaim{
			ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels(t, 0), Annotations: maybe(t, "annotations", annotations)},
			Spec:       claimSpec(t),
		}
		if sometimes(t, "as stored") {
			claim.TypeMeta = metav1.TypeMeta{APIVersion: "v1", Kind: "PersistentVolumeClaim"}
			claim.Status.Phase = corev1.ClaimPending
		}
		claims = append(claims, claim)
	}
	return claims
}

func claimSpec(t *rapid.T) corev1.PersistentVolumeClaimSpec {
	spec := corev1.PersistentVolumeClaimSpec{
		AccessModes: subset(t, "accessModes", 1, corev1.ReadWriteOnce, corev1.ReadOnlyMany, corev1.ReadWriteMany),
		Resources: corev1.VolumeResourceRequirements{
			Requests: corev1.ResourceList{corev1.ResourceStorage: quantity(t, "storage", "1Gi", "1024Mi", "0.5Ti", "1e9", "1")},
		},
		StorageClassName: optional(t, "storageClassName", "", "standard", "fast.ssd"),
		VolumeMode:       optional(t, "volumeMode", corev1.PersistentVolumeFilesystem, corev1.PersistentVolumeBlock),
		Selector:         maybe(t, "selector", anySelector),
	}
	if sometimes(t, "one pod") {
		spec.AccessModes = []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOncePod}
	}
	if sometimes(t, "dataSource") {
		spec.DataSource = &corev1.TypedLocalObjectReference{Kind: "PersistentVolumeClaim", Name: "seed"}
	}
	return spec
}

// volumes may name one "data", which a claim template of that name then hides.
func volumes(t *rapid.T) (volumes []corev1.Volume) {
	for _, name := range subset(t, "volumes", 0, "config", "data", "tmp", "certs-0") {
		volumes = append(volumes, corev1.Volume{Name: name, VolumeSource: volumeSource(t)})
	}
	return volumes
}

func volumeSource(t *rapid.T) (source corev1.VolumeSource) {
	switch oneOf(t, "source", "none", "emptyDir", "configMap", "secret", "projected", "downwardAPI", "hostPath", "claim", "ephemeral", "csi", "nfs") {
	case "emptyDir":
		source.EmptyDir = &corev1.EmptyDirVolumeSource{
			Medium:    oneOf(t, "medium", corev1.StorageMediumDefault, corev1.StorageMediumMemory),
			SizeLimit: optional(t, "sizeLimit", quantity(t, "size", "64Mi", "0", "1.5G")),
		}
	case "configMap":
		source.ConfigMap = &corev1.ConfigMapVolumeSource{
			LocalObjectReference: reference(t), Items: keysToPaths(t), DefaultMode: fileMode(t), Optional: flag(t, "optional"),
		}
	case "secret":
		source.Secret = &corev1.SecretVolumeSource{SecretName: reference(t).Name, Items: keysToPaths(t), DefaultMode: fileMode(t)}
	case "projected":
		source.Projected = &corev1.ProjectedVolumeSource{DefaultMode: fileMode(t), Sources: projections(t)}
	case "downwardAPI":
		source.DownwardAPI = &corev1.DownwardAPIVolumeSource{DefaultMode: fileMode(t), Items: podFiles(t)}
	case "hostPath":
		source.HostPath = &corev1.HostPathVolumeSource{
			Path: "/var/log", Type: optional(t, "type", corev1.HostPathUnset, corev1.HostPathDirectoryOrCreate, corev1.HostPathSocket),
		}
	case "claim":
		source.PersistentVolumeClaim = &corev1.PersistentVolumeClaimVolumeSource{ClaimName: "shared", ReadOnly: coin(t, "readOnly")}
	case "ephemeral":
		source.Ephemeral = &corev1.EphemeralVolumeSource{VolumeClaimTemplate: &corev1.PersistentVolumeClaimTemplate{Spec: claimSpec(t)}}
	case "csi":
		source.CSI = &corev1.CSIVolumeSource{Driver: "csi.example.com", ReadOnly: flag(t, "readOnly")}
	case "nfs":
		source.NFS = &corev1.NFSVolumeSource{Server: "nfs.example.com", Path: "/export"}
	}
	return source
}

func projections(t *rapid.T) []corev1.VolumeProjection {
	return subset(t, "projections", 0,
		corev1.VolumeProjection{ServiceAccountToken: &corev1.ServiceAccountTokenProjection{
			Path: "token", ExpirationSeconds: optional[int64](t, "expirationSeconds", 600, 86400),
		}},
		corev1.VolumeProjection{ConfigMap: &corev1.ConfigMapProjection{LocalObjectReference: reference(t), Items: keysToPaths(t)}},
		corev1.VolumeProjection{Secret: &corev1.SecretProjection{LocalObjectReference: reference(t)}},
		corev1.VolumeProjection{DownwardAPI: &corev1.DownwardAPIProjection{Items: podFiles(t)}},
	)
}

func keysToPaths(t *rapid.T) (items []corev1.KeyToPath) {
	for _, key := range subset(t, "keys", 0, "app.yaml", "tls.crt") {
		items = append(items, corev1.KeyToPath{Key: key, Path: oneOf(t, "folder", "", "conf/") + key, Mode: fileMode(t)})
	}
	return items
}

func podFiles(t *rapid.T) (files []corev1.DownwardAPIVolumeFile) {
	for _, name := range subset(t, "files", 0, "labels", "name", "uid") {
		files = append(files, corev1.DownwardAPIVolumeFile{Path: name, FieldRef: fieldRef(t, "metadata."+name), Mode: fileMode(t)})
	}
	return files
}

func fieldRef(t *rapid.T, path string) *corev1.ObjectFieldSelector {
	return &corev1.ObjectFieldSelector{APIVersion: oneOf(t, "apiVersion", "", "v1"), FieldPath: path}
}

func reference(t *rapid.T) corev1.LocalObjectReference {
	return corev1.LocalObjectReference{Name: oneOf(t, "reference", "settings", "web.tls")}
}

func fileMode(t *rapid.T) *int32 { return optional[int32](t, "mode", 0o644, 0, 0o400, 0o777) }

func flag(t *rapid.T, label string) *bool { return optional(t, label, false, true) }

func anySelector(t *rapid.T) *metav1.LabelSelector { return selector(t, labels(t, 1)) }
