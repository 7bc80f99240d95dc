package main

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"math/big"
	"os"
	"path/filepath"
	"testing"
)

func TestCertificateFollowsItsFiles(t *testing.T) {
	certFile, keyFile := filepath.Join(t.TempDir(), "tls.crt"), filepath.Join(t.TempDir(), "tls.key")
	if _, err := reloadingTLS(certFile, keyFile); err == nil {
		t.Error("it starts without a certificate")
	}
	write := func(name string, content []byte) {
		if err := os.WriteFile(name, content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	cert, key := issue(t, 1)
	write(certFile, cert)
	write(keyFile, key)
	config, err := reloadingTLS(certFile, keyFile)
	if err != nil {
		t.Fatal(err)
	}

	cert, key = issue(t, 2)
	for _, step := range []struct {
		reason, file string
		content      []byte
		serial       int64
	}{
		{"half a renewal leaves the old pair", certFile, cert, 1},
		{"the whole brings the new one", keyFile, key, 2},
		{"which outlasts an empty file", certFile, nil, 2},
	} {
		write(step.file, step.content)
		if got, err := config.GetCertificate(nil); err != nil || got.Leaf.SerialNumber.Int64() != step.serial {
			t.Errorf("%s: got %v, %v", step.reason, got, err)
		}
	}
}

func issue(t *testing.T, serial int64) (cert, key []byte) {
	public, private, keyErr := ed25519.GenerateKey(nil)
	template := &x509.Certificate{SerialNumber: big.NewInt(serial)}
	cert, certErr := x509.CreateCertificate(rand.Reader, template, template, public, private)
	key, encodeErr := x509.MarshalPKCS8PrivateKey(private)
	if err := errors.Join(keyErr, certErr, encodeErr); err != nil {
		t.Fatal(err)
	}
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})
}
