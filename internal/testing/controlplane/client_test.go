package controlplane

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// New does not connect, so nothing here is dialled.
func TestNewTakesOnlyLoopback(t *testing.T) {
	for _, test := range []struct {
		reason, url string
		ok          bool
	}{
		{"what tools/control-plane prints", "https://127.0.0.1:18443", true},
		{"a final slash", "https://127.0.0.1:18443/", true},
		{"IPv6", "https://[::1]:18443", true},
		{"another host", "https://192.0.2.1:443", false},
		{"every interface", "https://0.0.0.0:443", false},
		{"a name can resolve to anything", "https://localhost:443", false},
		{"loopback as the user's name", "https://127.0.0.1:443@example.invalid", false},
		{"no port, so no etcd beside it", "https://127.0.0.1", false},
		{"no TLS", "http://127.0.0.1:18443", false},
		{"empty", "", false},
	} {
		if _, err := New(test.url); (err == nil) != test.ok {
			t.Errorf("%s: New(%q) = %v, want success: %t", test.reason, test.url, err, test.ok)
		}
	}
}

func serve(t *testing.T, handler http.HandlerFunc) *Client {
	t.Helper()
	server := httptest.NewTLSServer(handler)
	t.Cleanup(server.Close)
	t.Setenv(ServerVariable, server.URL)
	return ForTest(t)
}

func TestDo(t *testing.T) {
	client := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header().Add("Warning", `299 - "unknown field \"x\""`)
		w.WriteHeader(http.StatusUnprocessableEntity)
		_, _ = io.WriteString(w, r.Header.Get("Authorization")+" "+r.Header.Get("Content-Type")+" "+string(body))
	})
	got, err := client.Do(http.MethodPatch, "/", json.RawMessage(`{"x":1.0,"x":2}`))
	want := Response{
		Code:     http.StatusUnprocessableEntity,
		Body:     []byte(`Bearer admin application/merge-patch+json {"x":1.0,"x":2}` + "\n"),
		Warnings: []string{`unknown field "x"`},
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("error %v (-want +got):\n%s", err, diff)
	}
}

func TestCallReportsRefusals(t *testing.T) {
	client := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"message":"no such pod"}`, http.StatusNotFound)
	})
	err := client.Get("/pod", nil)
	if want := "GET /pod: HTTP 404: no such pod"; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
	if Ignore(http.StatusNotFound, err) != nil || Ignore(http.StatusConflict, err) == nil {
		t.Error("Ignore must drop the error for its own code, and only then")
	}
}

func TestClientStaysWithItsServer(t *testing.T) {
	client := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/here" {
			t.Errorf("got a request for %s", r.URL.Path)
			return
		}
		http.Redirect(w, r, "/elsewhere", http.StatusFound)
	})
	if response, err := client.Do(http.MethodGet, "/here", nil); err != nil || response.Code != http.StatusFound {
		t.Errorf("got HTTP %d and error %v, want the redirect itself", response.Code, err)
	}
	if _, err := client.Do(http.MethodGet, "?query", nil); err == nil {
		t.Error("a path without a leading slash, which could change the host, was sent")
	}
}
