package core_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

const secret = `{apiVersion: v1, kind: Secret, metadata: {name: login}}`

func TestSecret(t *testing.T) {
	ruletest.Run(t, secret, []ruletest.Case{
		{Reason: "text wins over data", Set: `data: {a: YQ==}, stringData: {a: b}`, Stored: `data: {a: Yg==}, stringData: null, type: Opaque`},
		{Reason: "a type needs its keys", Set: `type: kubernetes.io/tls, stringData: {tls.crt: a}`, Want: []string{"Required data[tls.key]"}},
		{
			Reason: "which should be a pair",
			Set:    `type: kubernetes.io/tls, stringData: {tls.crt: a, tls.key: b}`,
			Want:   []string{"server/key-pair data"},
		},
		{
			Reason: "a type cannot change", Op: request.Update,
			Set:  `type: example.com/a`,
			Want: []string{"Invalid type"}, Says: `"Opaque" -> "example.com/a"`,
		},
		{
			Reason: "a changed key is named", Op: request.Update, Old: `immutable: true, stringData: {a: b}`,
			Set:  `stringData: {a: c}`,
			Want: []string{"Forbidden data"}, Says: `data[a]`,
		},
	})
}

func TestSecretDiff(t *testing.T) {
	ruletest.Diff(t, secret, []ruletest.DiffCase{
		{
			Reason:  "text equals its data",
			Live:    `data: {a: Yg==}`,
			Desired: `stringData: {a: b}`,
			Want:    admission.NoChange,
		},
		{
			Reason:  "the cluster fills in a token",
			Live:    `type: kubernetes.io/service-account-token, metadata: {annotations: {kubernetes.io/service-account.name: a, kubernetes.io/service-account.uid: u}}, data: {token: YQ==}`,
			Desired: `type: kubernetes.io/service-account-token, metadata: {annotations: {kubernetes.io/service-account.name: a}}`,
			Want:    admission.NoChange,
		},
		{
			Reason:  "an immutable value differs",
			Live:    `immutable: true, stringData: {a: b}`,
			Desired: `immutable: true, stringData: {a: c}`,
			Want:    admission.NeedsRecreation,
		},
	})
}

func TestSecretValuesStayOutOfFindings(t *testing.T) {
	const value = "SWORDFISH"
	for reason, patch := range map[string]string{
		"a bad key":          `stringData: {a/b: SWORDFISH}`,
		"broken JSON":        `type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: SWORDFISH}`,
		"an odd type of PEM": `type: kubernetes.io/tls, stringData: {tls.key: a, tls.crt: "-----BEGIN SWORDFISH-----\nAAAA\n-----END SWORDFISH-----\n"}`,
	} {
		obj := ruletest.Object(t, secret, patch)
		created, createErr := admission.Create(obj)
		updated, updateErr := admission.Update(obj, ruletest.Object(t, secret, `immutable: true, stringData: {a: SWORDFISH}`))
		if len(created.Errors)+len(created.Warnings) == 0 || updateErr == nil {
			t.Errorf("%s: there is no finding", reason)
		}
		text := fmt.Sprint(createErr, updateErr, created.Errors, updated.Errors, created.Warnings, updated.Warnings)
		if strings.Contains(text, value) || strings.Contains(text, base64.StdEncoding.EncodeToString([]byte(value))) {
			t.Errorf("%s: the value shows in %s", reason, text)
		}
	}
}

func TestKeyPairGetsNoWarning(t *testing.T) {
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	certificate, certificateErr := x509.CreateCertificate(rand.Reader, &x509.Certificate{}, &x509.Certificate{}, key.Public(), key)
	private, keyErr := x509.MarshalPKCS8PrivateKey(key)
	if err := errors.Join(certificateErr, keyErr); err != nil {
		t.Fatal(err)
	}
	ruletest.Run(t, secret, []ruletest.Case{{Reason: "they match", Set: fmt.Sprintf(`type: kubernetes.io/tls, stringData: {tls.crt: %q, tls.key: %q}`,
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}))}})
}
