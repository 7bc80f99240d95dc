package core

import (
	"bytes"
	"crypto/tls"
	"encoding/json"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// Secret returns the rules of that kind. None of them puts a value into a finding.
func Secret() rules.Kind[*corev1.Secret] {
	return rules.Kind[*corev1.Secret]{
		Meta: meta.Kind{Namespaced: true}.Always,
		Write: rules.Write[*corev1.Secret]{
			Default:  defaultSecret,
			Validate: validateSecret,
			Warn:     warnSecret,
			Store:    func(_ *report.Collector, s, _ *corev1.Secret) { storeBytes(s.Data) },
		},
		Diff: rules.Diff[*corev1.Secret]{
			Inherit: inheritToken,
		},
		Text: rules.Text{
			Confidential: []string{"data", "stringData"},
			Shorthands:   map[string]string{"data": "stringData"},
		},
	}
}

func defaultSecret(_ *feature.Set, s *corev1.Secret) {
	rules.Fill(&s.Type, corev1.SecretTypeOpaque)
	for key, value := range s.StringData {
		putData(s, key, []byte(value))
	}
	s.StringData = nil
}

func putData(s *corev1.Secret, key string, value []byte) {
	if s.Data == nil {
		s.Data = map[string][]byte{}
	}
	s.Data[key] = value
}

func validateSecret(c *report.Collector, s, old *corev1.Secret) {
	data := report.Root("data")
	if size := checkEntries(c, data, s.Data); size > corev1.MaxSecretSize {
		c.TooLong(data, size, corev1.MaxSecretSize)
	}
	secretContent(c, data, s)
	if old == nil {
		return
	}
	rules.Immutable(c, report.Root("type"), s.Type, old.Type)
	if ptr.Deref(old.Immutable, false) {
		immutableData(c, report.Root("immutable"), s.Immutable, old.Immutable)
		immutableData(c, data, masked(s.Data, old.Data), masked(old.Data, old.Data))
		immutableEmptyData(c, data, s.Data, old.Data)
	}
}

// masked replaces each value with a word that only tells whether old has the same.
func masked(data, old map[string][]byte) map[string]string {
	words := make(map[string]string, len(data))
	for key, value := range data {
		words[key] = "(old value)"
		if was, ok := old[key]; !ok || !bytes.Equal(value, was) {
			words[key] = "(new value)"
		}
	}
	return words
}

// secretContent requires what the Secret's type promises.
func secretContent(c *report.Collector, p *report.Path, s *corev1.Secret) {
	has := func(key string) bool { _, ok := s.Data[key]; return ok }
	switch s.Type {
	case corev1.SecretTypeServiceAccountToken:
		key := corev1.ServiceAccountNameKey
		c.Present(report.Root("metadata").Child("annotations").Key(key), s.Annotations[key], "the name of the account that the token is for")
	case corev1.SecretTypeDockercfg:
		dockerConfig(c, p, s, corev1.DockerConfigKey)
	case corev1.SecretTypeDockerConfigJson:
		dockerConfig(c, p, s, corev1.DockerConfigJsonKey)
	case corev1.SecretTypeBasicAuth:
		if !has(corev1.BasicAuthUsernameKey) && !has(corev1.BasicAuthPasswordKey) {
			c.Required(p.Key(corev1.BasicAuthUsernameKey), "give a username, a password or both")
			c.Required(p.Key(corev1.BasicAuthPasswordKey), "give a username, a password or both")
		}
	case corev1.SecretTypeSSHAuth:
		if len(s.Data[corev1.SSHAuthPrivateKey]) == 0 {
			c.Required(p.Key(corev1.SSHAuthPrivateKey), "give the private key")
		}
	case corev1.SecretTypeTLS:
		requireKey(c, p, s, corev1.TLSCertKey)
		requireKey(c, p, s, corev1.TLSPrivateKeyKey)
	}
}

func requireKey(c *report.Collector, p *report.Path, s *corev1.Secret, key string) bool {
	_, ok := s.Data[key]
	if !ok {
		c.Required(p.Key(key), "a Secret of type %s needs this key: add it", s.Type)
	}
	return ok
}

func dockerConfig(c *report.Collector, p *report.Path, s *corev1.Secret, key string) {
	// The decoder's error would quote a part of the value.
	if requireKey(c, p, s, key) && json.Unmarshal(s.Data[key], new(map[string]any)) != nil {
		c.Invalid(p.Key(key), field.OmitValueType{}, "is not a JSON object: give the content of a Docker configuration file")
	}
}

func warnSecret(c *report.Collector, s, _ *corev1.Secret) {
	if s.Type != corev1.SecretTypeTLS {
		return
	}
	if _, err := tls.X509KeyPair(s.Data[corev1.TLSCertKey], s.Data[corev1.TLSPrivateKeyKey]); err != nil {
		// The server passes Go's error on, whose package then stands where a path would.
		// The rest of that text may quote the values.
		source := report.Root("tls")
		if strings.HasPrefix(err.Error(), "x509: ") {
			source = report.Root("x509")
		}
		c.Warn(report.KeyPair, report.Root("data").ReportedAt(source), "tls.crt and tls.key are not a certificate and its private key: give both in PEM")
	}
}

// inheritToken copies what the cluster writes into the Secret of a service account's token.
func inheritToken(desired, live *corev1.Secret) {
	if desired.Type != corev1.SecretTypeServiceAccountToken || live.Type != desired.Type {
		return
	}
	meta.Inherit(&desired.Annotations, live.Annotations, corev1.ServiceAccountUIDKey)
	meta.Inherit(&desired.Labels, live.Labels, "kubernetes.io/legacy-token-last-used", "kubernetes.io/legacy-token-invalid-since")
	for _, key := range []string{corev1.ServiceAccountTokenKey, corev1.ServiceAccountRootCAKey, corev1.ServiceAccountNamespaceKey} {
		if value, ok := live.Data[key]; ok && len(desired.Data[key]) == 0 {
			putData(desired, key, value)
		}
	}
}
