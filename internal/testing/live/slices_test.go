package live

import (
	"net/http"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	discoveryv1 "k8s.io/api/discovery/v1"

	"github.com/kuberules/kuberules/endpoints"
	"github.com/kuberules/kuberules/endpoints/endpointstest"
	"github.com/kuberules/kuberules/internal/testing/recorded"
)

func TestServerAcceptsSlices(t *testing.T) {
	client := server(t)
	objects := examples(t, endpointstest.Endpoints(), 200)
	// These reach the limits of a slice's size, as generated objects do not.
	for _, c := range recorded.Cases[struct{ Endpoints *endpoints.Endpoints }](t, "mirror/mirror") {
		objects = append(objects, c.Endpoints)
	}
	sent := 0
	for i, e := range objects {
		e.UID = "00000000-0000-4000-8000-000000000001" // mirrored slices name it as their owner
		converted, err := e.ToSlices("example.com")
		if err != nil {
			t.Fatalf("object %d: %v", i, err)
		}
		for _, slice := range slices.Concat(converted, endpoints.Mirror(e)) {
			var stored discoveryv1.EndpointSlice
			path := "/apis/discovery.k8s.io/v1/namespaces/" + e.Namespace + "/endpointslices?dryRun=All"
			if err := client.Call(http.MethodPost, path, slice, &stored); err != nil {
				t.Fatalf("object %d: %v\n%s", i, err, encode(t, slice))
			}
			if diff := cmp.Diff(slice, stored, cmpopts.EquateEmpty(), cmpopts.IgnoreFields(slice, "TypeMeta", "ObjectMeta")); diff != "" {
				t.Fatalf("object %d (-ours +stored):\n%s", i, diff)
			}
			sent++
		}
	}
	if sent < len(objects) {
		t.Errorf("%d objects gave only %d slices", len(objects), sent)
	}
	t.Logf("the server accepted %d slices", sent)
}
