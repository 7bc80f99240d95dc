package controlplane

import (
	"os"
	"testing"
)

// ControllersVariable is set if the server has the controllers statefulset, garbagecollector and endpoint.
const ControllersVariable = "KUBERULES_CONTROLLERS"

// ServerVariable names the environment variable that holds the URL which
// tools/control-plane printed.
const ServerVariable = "KUBERULES_SERVER"

// ForTest returns a client for the server in [ServerVariable]. It skips the
// test if that is unset, and fails it if the URL is refused.
func ForTest(tb testing.TB) *Client {
	tb.Helper()
	url := os.Getenv(ServerVariable)
	if url == "" {
		tb.Skipf("%s is not set; docs/contributing/recordings.md says how to start a server", ServerVariable)
	}
	client, err := New(url)
	if err != nil {
		tb.Fatalf("%s: %v", ServerVariable, err)
	}
	tb.Cleanup(client.http.CloseIdleConnections)
	return client
}
