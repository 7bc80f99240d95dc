// Package controlplane is a small client for the control plane that
// tools/control-plane starts. It connects to loopback addresses only.
package controlplane

import (
	"bytes"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"
	utilnet "k8s.io/apimachinery/pkg/util/net"
)

// Client talks to one API server, as its administrator. It is safe for
// concurrent use.
type Client struct {
	server netip.AddrPort
	http   *http.Client
}

// New returns a client for a URL such as "https://127.0.0.1:18443", without
// connecting. It refuses any host but a loopback IP address, names included:
// the client trusts every certificate, and its users create and delete freely.
func New(url string) (*Client, error) {
	address, isHTTPS := strings.CutPrefix(strings.TrimSuffix(url, "/"), "https://")
	server, err := netip.ParseAddrPort(address)
	if !isHTTPS || err != nil || !server.Addr().IsLoopback() {
		return nil, fmt.Errorf("%q is not https://ADDRESS:PORT with a loopback IP address", url)
	}
	return &Client{server: server, http: &http.Client{
		// Neither a proxy nor a redirect may lead away from that address.
		Transport: &http.Transport{
			TLSClientConfig:       &tls.Config{InsecureSkipVerify: true},
			MaxIdleConnsPerHost:   16,
			ExpectContinueTimeout: time.Minute,
		},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Timeout:       90 * time.Second,
	}}, nil
}

// Response is an answer of the server, read to its end.
type Response struct {
	Code int
	Body []byte
	// Warnings holds the text of each Warning header, in the server's order.
	Warnings []string
}

// StatusError is an answer that is not a success.
type StatusError struct {
	Code    int
	Message string
}

func (e *StatusError) Error() string { return fmt.Sprintf("HTTP %d: %s", e.Code, e.Message) }

// Err returns nil for a success, and otherwise a [*StatusError].
func (r Response) Err() error {
	if r.Code < http.StatusMultipleChoices {
		return nil
	}
	var status struct{ Message string }
	if json.Unmarshal(r.Body, &status) != nil {
		status.Message = string(bytes.TrimSpace(r.Body))
	}
	return &StatusError{Code: r.Code, Message: status.Message}
}

// Ignore returns nil if err is a [*StatusError] with this code, and otherwise err.
func Ignore(code int, err error) error {
	if status := new(StatusError); errors.As(err, &status) && status.Code == code {
		return nil
	}
	return err
}

// Open sends a request with a bearer token and returns as soon as the headers
// have come. The caller closes the body. A PATCH is a JSON merge patch. A body
// of unknown length is not read before the server's handler asks for it.
func (c *Client) Open(token, method, path string, body io.Reader) (*http.Response, error) {
	contentType := "application/json"
	if method == http.MethodPatch {
		contentType = string(types.MergePatchType)
	}
	return c.open(token, method, path, contentType, body)
}

// Patch is [Client.Do] for a patch of any type, or an apply.
func (c *Client) Patch(path string, patchType types.PatchType, body []byte) (Response, error) {
	reply, err := c.open("admin", http.MethodPatch, path, string(patchType), bytes.NewReader(body))
	if err != nil {
		return Response{}, err
	}
	return read(reply)
}

func (c *Client) open(token, method, path, contentType string, body io.Reader) (*http.Response, error) {
	if !strings.HasPrefix(path, "/") {
		return nil, fmt.Errorf("the path %q does not start with a slash", path)
	}
	request, err := http.NewRequest(method, "https://"+c.server.String()+path, body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	request.Header.Set("Content-Type", contentType)
	if body != nil && request.GetBody == nil {
		request.Header.Set("Expect", "100-continue")
	}
	return c.http.Do(request)
}

// Do sends body as JSON, or nothing if it is nil, and returns whatever the
// server answers: a refusal is no error.
func (c *Client) Do(method, path string, body any) (Response, error) {
	var sent bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&sent).Encode(body); err != nil {
			return Response{}, err
		}
	}
	reply, err := c.Open("admin", method, path, &sent)
	if err != nil {
		return Response{}, err
	}
	return read(reply)
}

// Call is [Client.Do] for a request that must succeed. It decodes the answer
// into result, unless that is nil.
func (c *Client) Call(method, path string, body, result any) error {
	response, err := c.Do(method, path, body)
	if err != nil {
		return err
	}
	if err := response.Err(); err != nil {
		return fmt.Errorf("%s %s: %w", method, path, err)
	}
	if result == nil {
		return nil
	}
	return Decode(response.Body, result)
}

// Get reads path into result.
func (c *Client) Get(path string, result any) error {
	return c.Call(http.MethodGet, path, nil, result)
}

// Version returns the server's release, such as "1.34.3".
func (c *Client) Version() (string, error) {
	var version struct{ GitVersion string }
	err := c.Get("/version", &version)
	return strings.TrimPrefix(version.GitVersion, "v"), err
}

// EnsureNamespace creates a namespace, unless it exists.
func (c *Client) EnsureNamespace(name string) error {
	namespace := map[string]any{"metadata": map[string]string{"name": name}}
	return Ignore(http.StatusConflict, c.Call(http.MethodPost, "/api/v1/namespaces", namespace, nil))
}

// Decode is [json.Unmarshal], except that untyped numbers keep their digits.
func Decode(data []byte, result any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode(result)
}

func read(reply *http.Response) (Response, error) {
	body, err := io.ReadAll(reply.Body)
	warnings, malformed := utilnet.ParseWarningHeaders(reply.Header.Values("Warning"))
	response := Response{Code: reply.StatusCode, Body: body}
	for _, warning := range warnings {
		response.Warnings = append(response.Warnings, warning.Text)
	}
	return response, errors.Join(err, reply.Body.Close(), errors.Join(malformed...))
}
