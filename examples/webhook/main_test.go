package main

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"
)

// running is the example, on a free port of the loopback address.
type running struct {
	address     string
	certificate *x509.Certificate
	// stop returns what serve did, and may be called again.
	stop func() error
}

func start(t *testing.T, webhook http.Handler) running {
	t.Helper()
	// httptest has a certificate for 127.0.0.1, which signs itself.
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}

	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error, 1)
	go func() { done <- serve(ctx, listener, &tls.Config{Certificates: lender.TLS.Certificates}, webhook) }()
	stop := sync.OnceValue(func() error {
		cancel()
		return <-done
	})
	t.Cleanup(func() {
		if err := stop(); err != nil {
			t.Errorf("serve: %v", err)
		}
	})
	return running{listener.Addr().String(), lender.Certificate(), stop}
}

func (r running) url(path string) string { return "https://" + r.address + path }

func (r running) caBundle() []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: r.certificate.Raw})
}

// client returns a client with connections of its own.
func (r running) client() *http.Client {
	roots := x509.NewCertPool()
	roots.AddCert(r.certificate)
	return &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}, Timeout: timeout}
}

func readAll(reply *http.Response, err error) (code int, body string, _ error) {
	if err != nil {
		return 0, "", err
	}
	defer func() { _ = reply.Body.Close() }()
	data, err := io.ReadAll(reply.Body)
	return reply.StatusCode, string(data), err
}

func TestRoutes(t *testing.T) {
	example := start(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTeapot) }))
	for path, want := range map[string]int{"/healthz": http.StatusOK, "/validate": http.StatusTeapot, "/": http.StatusNotFound} {
		if code, _, err := readAll(example.client().Get(example.url(path))); code != want || err != nil {
			t.Errorf("%s: got %d, %v, want %d", path, code, err, want)
		}
	}
}

func TestShutdownFinishesRequests(t *testing.T) {
	var example running
	ready := make(chan struct{})
	stopped := make(chan error, 1)
	example = start(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		<-ready
		go func() { stopped <- example.stop() }()
		select {
		case <-stopped:
			_, _ = io.WriteString(w, "serve did not wait")
		case <-r.Context().Done():
		case <-time.After(200 * time.Millisecond):
			_, _ = io.WriteString(w, "finished")
		}
	}))
	close(ready)

	if _, body, err := readAll(example.client().Get(example.url("/validate"))); body != "finished" || err != nil {
		t.Errorf("got %q, %v", body, err)
	}
	if err := example.stop(); err != nil {
		t.Error(err)
	}
}
