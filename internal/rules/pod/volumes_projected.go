package pod

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/value/lists"
	"github.com/kuberules/kuberules/internal/value/names"
)

// The life of a service account token, in seconds.
const (
	minTokenLife = 10 * 60
	maxTokenLife = 1 << 32
)

func (k *checker) projected(p *report.Path, volume *corev1.ProjectedVolumeSource) {
	k.fileDefaults(p, volume.DefaultMode)

	var seen lists.Seen[string]
	for i := range volume.Sources {
		source := &volume.Sources[i]
		k.projection(p.Child("sources").Index(i), source)
		if token := source.ServiceAccountToken; token != nil {
			k.tokenPath(p.OddIndex(report.TokenSource, i).Child("path"), token.Path)
		}
		members := projectedFiles(source)
		if len(members) > 1 {
			k.Forbidden(p.Child("sources").Index(i), "give each source an entry of its own")
		}
		for _, file := range slices.Concat(members...) {
			// The server forgets the token here, and only warns of its clashes.
			if file.path == "" || file.origin == tokenOrigin {
				continue
			}
			if seen.Again(file.path) {
				k.Invalid(p.OddIndex(report.ProjectedSource, i), file.path, "another source writes this file: use another path")
			}
		}
	}
}

func (k *checker) projection(p *report.Path, source *corev1.VolumeProjection) {
	if s := source.Secret; s != nil {
		k.require(p.Child("secret"), member{"name", s.Name != ""})
		k.keyFiles(p.Child("secret").Child("items"), s.Items)
	}
	if s := source.ConfigMap; s != nil {
		k.require(p.Child("configMap"), member{"name", s.Name != ""})
		k.keyFiles(p.Child("configMap").Child("items"), s.Items)
	}
	if s := source.DownwardAPI; s != nil {
		k.downwardFiles(p.Child("downwardAPI"), s.Items)
	}
	if s := source.ServiceAccountToken; s != nil {
		p := p.Child("serviceAccountToken")
		k.InRange(p.Child("expirationSeconds"), ptr.Deref(s.ExpirationSeconds, tokenLifetimeSeconds), minTokenLife, maxTokenLife)
		k.fileOwner(p.Child("user"))
	}
	if s := source.ClusterTrustBundle; s != nil {
		k.trustBundle(p.Child("clusterTrustBundle"), s)
	}
	if s := source.PodCertificate; s != nil {
		k.podCertificate(p.Child("podCertificate"), s)
	}
}

func (k *checker) tokenPath(p *report.Path, path string) {
	if k.Present(p, path, "the token's path in the volume") {
		before := len(k.Errors)
		k.filePath(p, path)
		k.ratchet(tokenOutsideVolume, before)
	}
}

// file is one that the kubelet writes into a volume.
type file struct{ path, origin, object string }

const tokenOrigin = "the service account token"

// projectedFiles returns the files of each member that is set; normally that is one.
func projectedFiles(source *corev1.VolumeProjection) [][]file {
	var members [][]file
	if s := source.ConfigMap; s != nil {
		members = append(members, filesOfKeys("ConfigMap", s.Name, s.Items))
	}
	if s := source.Secret; s != nil {
		members = append(members, filesOfKeys("Secret", s.Name, s.Items))
	}
	if s := source.DownwardAPI; s != nil {
		members = append(members, filesOfFields(s.Items))
	}
	if s := source.ServiceAccountToken; s != nil {
		members = append(members, []file{{path: s.Path, origin: tokenOrigin}})
	}
	if s := source.ClusterTrustBundle; s != nil {
		members = append(members, []file{{s.Path, "trust bundle", ptr.Deref(cmp.Or(s.Name, s.SignerName), "")}})
	}
	if s := source.PodCertificate; s != nil {
		members = append(members, []file{
			{path: s.CredentialBundlePath, origin: "the pod's credential bundle"},
			{path: s.KeyPath, origin: "the pod's key"},
			{path: s.CertificateChainPath, origin: "the pod's certificate chain"},
		})
	}
	return members
}

func filesOfKeys(origin, object string, items []corev1.KeyToPath) []file {
	object = object[:min(len(object), names.MaxSubdomain)] // it is repeated in each warning
	return lists.Map(items, func(item corev1.KeyToPath) file { return file{item.Path, origin, object} })
}

func filesOfFields(items []corev1.DownwardAPIVolumeFile) []file {
	return lists.Map(items, func(item corev1.DownwardAPIVolumeFile) file { return file{path: item.Path, origin: "the downward API"} })
}
