package endpoints_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"pgregory.net/rapid"

	"github.com/kuberules/kuberules/endpoints"
	"github.com/kuberules/kuberules/internal/testing/apitest"
	"github.com/kuberules/kuberules/internal/testing/recorded"
)

// pathOf returns the path of the field error in err, or "".
func pathOf(err error) string {
	if fieldError := (*field.Error)(nil); errors.As(err, &fieldError) {
		return fieldError.Field
	}
	return ""
}

func TestInvalidSubsetsAreRefused(t *testing.T) {
	tests := []struct{ reason, subset, path string }{
		{"no address", "| a:1", "addresses"},
		{"no IP", "10.0.0.1 10.0.0.300", "addresses[1].ip"},
		{"loopback", "!::ffff:127.0.0.1", "notReadyAddresses[0].ip"},
		{"hostname", "10.0.0.1,hostname=a.b", "addresses[0].hostname"},
		{"empty node name", "10.0.0.1,node=", "addresses[0].nodeName"},
		{"unnamed beside named", "10.0.0.1 | a:1 :2", "ports[1].name"},
		{"port name", "10.0.0.1 | A:1", "ports[0].name"},
		{"port number", "10.0.0.1 | a:65536", "ports[0].port"},
		{"protocol", "10.0.0.1 | a:1/tcp", "ports[0].protocol"},
		{"empty appProtocol", "10.0.0.1 | a:1/TCP/", "ports[0].appProtocol"},
	}
	for _, test := range tests {
		e := object(subsets("10.0.0.9 | ok:9", test.subset))
		_, byPortName := e.ByPortName()
		_, toSlices := e.ToSlices(manager)
		_, before := endpoints.Diff(e.Subsets, nil)
		_, after := endpoints.Diff(nil, e.Subsets)
		for _, err := range []error{byPortName, toSlices, before, after} {
			wantSame(t, test.reason, "subsets[1]."+test.path, pathOf(err))
		}
		wantSame(t, test.reason+": Mirror", nil, endpoints.Mirror(e))
	}
}

func TestSubsetsAreRefusedWhenTheServerRefusesThem(t *testing.T) {
	refused := 0
	for _, c := range recorded.Cases[recorded.Admission](t, "admission/endpoints") {
		if c.Op != "create" || c.Want.Malformed {
			continue
		}
		want := slices.ContainsFunc(c.Want.Errors, func(e recorded.Cause) bool { return strings.HasPrefix(e.Field, "subsets") })
		var e endpoints.Endpoints
		if err := json.Unmarshal(c.Object, &e); err != nil { // case-sensitive, like the server
			t.Fatalf("%s: %v", c.ID, err)
		}
		if _, err := e.ByPortName(); (err != nil) != want {
			t.Errorf("%s: got %v, and the server %v", c.ID, err, c.Want.Errors)
		}
		if want {
			refused++
		}
	}
	if refused == 0 {
		t.Error("no recorded case has invalid subsets")
	}
}

func TestNil(t *testing.T) {
	var e *endpoints.Endpoints
	wantSame(t, "Expand", nil, slices.Collect(e.Expand()))
	wantSame(t, "Mirror", nil, endpoints.Mirror(e))
	if view, err := e.ByPortName(); len(view) != 0 || err != nil {
		t.Errorf("ByPortName gave %v, %v", view, err)
	}
	if _, err := e.ToSlices(manager); err == nil {
		t.Error("ToSlices gave no error")
	}
}

func TestAnyInputGivesAResultOrAFieldError(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		e := apitest.Any[endpoints.Endpoints]().Draw(t, "e")
		for target := range e.Expand() {
			wantSame(t, "IP of arbitrary text is valid", false, target.AddrPort.IsValid())
		}
		wantSame(t, "Mirror", nil, endpoints.Mirror(e))
		_, toSlices := e.ToSlices(manager)
		_, fromSlices := endpoints.FromSlices(*apitest.Any[[]discoveryv1.EndpointSlice]().Draw(t, "slices"))
		for _, err := range []error{toSlices, fromSlices} {
			if err != nil && pathOf(err) == "" {
				t.Errorf("%v names no field", err)
			}
		}
	})
}
