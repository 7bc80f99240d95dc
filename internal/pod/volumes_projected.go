package pod

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/report"
)

// The life of a service account token, in seconds.
const (
	minTokenLife = 10 * 60
	maxTokenLife = 1 << 32
)

func (k *Checker) projected(p *report.Path, volume *corev1.ProjectedVolumeSource) {
	k.fileMode(p.Child("defaultMode"), volume.DefaultMode)

	seen := map[string]bool{}
	for i := range volume.Sources {
		source := &volume.Sources[i]
		k.projection(p.Child("sources").Index(i), source)
		if token := source.ServiceAccountToken; token != nil {
			k.tokenPath(p.OddIndex(report.TokenSource, i).Child("path"), token.Path)
		}
		for _, file := range projectedFiles(source) {
			// The server forgets the token here, and only warns of its clashes.
			if file.path == "" || file.origin == tokenOrigin {
				continue
			}
			if seen[file.path] {
				k.Invalid(p.OddIndex(report.ProjectedSource, i), file.path, "another source writes this file: use another path")
			}
			seen[file.path] = true
		}
	}
}

func (k *Checker) projection(p *report.Path, source *corev1.VolumeProjection) {
	if s := source.Secret; s != nil {
		k.need(p.Child("secret"), member{"name", s.Name != ""})
		k.keyFiles(p.Child("secret").Child("items"), s.Items)
	}
	if s := source.ConfigMap; s != nil {
		k.need(p.Child("configMap"), member{"name", s.Name != ""})
		k.keyFiles(p.Child("configMap").Child("items"), s.Items)
	}
	if s := source.DownwardAPI; s != nil {
		k.downwardFiles(p.Child("downwardAPI"), s.Items)
	}
	if s := source.ServiceAccountToken; s != nil && s.ExpirationSeconds != nil {
		k.InRange(p.Child("serviceAccountToken").Child("expirationSeconds"), *s.ExpirationSeconds, minTokenLife, maxTokenLife)
	}
	if s := source.ClusterTrustBundle; s != nil {
		k.trustBundle(p.Child("clusterTrustBundle"), s)
	}
	if s := source.PodCertificate; s != nil {
		k.podCertificate(p.Child("podCertificate"), s)
	}
	if countSet(source.Secret != nil, source.ConfigMap != nil, source.DownwardAPI != nil,
		source.ServiceAccountToken != nil, source.ClusterTrustBundle != nil, source.PodCertificate != nil) > 1 {
		k.Forbidden(p, "give each source an entry of its own")
	}
}

func (k *Checker) tokenPath(p *report.Path, path string) {
	if k.Present(p, path, "the token's path in the volume") {
		before := len(k.Errors)
		k.filePath(p, path)
		k.legacy(tokenOutsideVolume, before)
	}
}

// file is one that the kubelet writes into a volume.
type file struct{ path, origin, object string }

const tokenOrigin = "the service account token"

func projectedFiles(source *corev1.VolumeProjection) []file {
	var files []file
	if s := source.Secret; s != nil {
		files = appendKeyFiles(files, "Secret", s.Name, s.Items)
	}
	if s := source.ConfigMap; s != nil {
		files = appendKeyFiles(files, "ConfigMap", s.Name, s.Items)
	}
	if s := source.DownwardAPI; s != nil {
		files = appendDownwardFiles(files, s.Items)
	}
	if s := source.ServiceAccountToken; s != nil {
		files = append(files, file{path: s.Path, origin: tokenOrigin})
	}
	if s := source.ClusterTrustBundle; s != nil {
		files = append(files, file{s.Path, "trust bundle", ptr.Deref(cmp.Or(s.Name, s.SignerName), "")})
	}
	if s := source.PodCertificate; s != nil {
		for _, path := range []string{s.CredentialBundlePath, s.KeyPath, s.CertificateChainPath} {
			if path != "" {
				files = append(files, file{path: path, origin: "the pod certificate"})
			}
		}
	}
	return files
}

func appendKeyFiles(files []file, origin, object string, items []corev1.KeyToPath) []file {
	for _, item := range items {
		files = append(files, file{item.Path, origin, object})
	}
	return files
}

func appendDownwardFiles(files []file, items []corev1.DownwardAPIVolumeFile) []file {
	for _, item := range items {
		files = append(files, file{path: item.Path, origin: "the downward API"})
	}
	return files
}
