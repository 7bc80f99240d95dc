package pod_test

import "testing"

func TestTrustBundles(t *testing.T) {
	check(t, errorsOf, "1.37", []row{
		{
			"a name or a signer",
			`volumes: [{name: v, projected: {sources: [{clusterTrustBundle: {path: a}}]}}]`,
			"volumes[0].projected.sources[0].clusterTrustBundle Required",
		},
		{
			"a signer has a domain",
			`volumes: [{name: v, projected: {sources: [{clusterTrustBundle: {path: a, signerName: a/b}}]}}]`,
			"volumes[0].projected.sources[0].clusterTrustBundle.signerName Invalid",
		},
	})
}

func TestPodCertificates(t *testing.T) {
	const at = "volumes[0].projected.sources[0].podCertificate"
	certificate := func(members string) string {
		return "volumes: [{name: v, projected: {sources: [{podCertificate: {keyType: ED25519, " + members + "}}]}}]"
	}
	life := func(signer, seconds string) string {
		return certificate("keyPath: k, signerName: " + signer + ", maxExpirationSeconds: " + seconds)
	}
	check(t, errorsOf, "1.37", []row{
		{"an hour is the least", life("example.com/s", "3600"), ""},
		{"a second less", life("example.com/s", "3599"), at + ".maxExpirationSeconds Invalid"},
		{"91 days are the most", life("example.com/s", "7862400"), ""},
		{"a second more", life("example.com/s", "7862401"), at + ".maxExpirationSeconds Invalid"},
		{"Kubernetes signs for a day", life("kubernetes.io/s", "86400"), ""},
		{"and no longer", life("a.kubernetes.io/s", "86401"), at + ".maxExpirationSeconds Invalid"},
		{"a file is needed", certificate("signerName: example.com/s"), at + " Required"},
		{"annotations have a domain", certificate("signerName: example.com/s, keyPath: k, userAnnotations: {a: b, Example.com/a: b}"), at + ".userAnnotations Invalid"},
	})
}
