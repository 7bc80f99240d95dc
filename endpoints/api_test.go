package endpoints_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/endpoints"
	"github.com/kuberules/kuberules/internal/testing/apitest"
)

func TestSameFieldsAsAPI(t *testing.T) {
	apitest.SameFields[endpoints.List, corev1.EndpointsList](t)
}

func TestRoundTrip(t *testing.T) {
	apitest.RoundTrip(t, endpoints.FromAPI, (*endpoints.Endpoints).ToAPI)
}

func TestAddToScheme(t *testing.T) {
	apitest.Scheme[*endpoints.Endpoints, *endpoints.List](t, endpoints.AddToScheme,
		corev1.SchemeGroupVersion.WithKind("Endpoints"))
}

func TestConversionsShareMetadataAndPointersOnly(t *testing.T) {
	const spec = "10.0.0.1,node=n,target=p | http:80/TCP/h2"
	in := object(subsets(spec))
	in.Labels = map[string]string{"team": "a"}
	converted, copied := endpoints.FromAPI(in.ToAPI()), in.DeepCopy()

	scribble(in.Subsets)
	in.Labels["team"] = "changed"
	in.Subsets[0].Addresses[0].IP = "10.0.0.2"
	in.Subsets[0].Ports[0].Port = 81

	wantSame(t, "converted subsets", subsets("10.0.0.1,node=changed,target=changed | http:80/TCP/changed"), converted.Subsets)
	wantSame(t, "converted label", "changed", converted.Labels["team"])
	wantSame(t, "copied subsets", subsets(spec), copied.Subsets)
	wantSame(t, "copied label", "a", copied.Labels["team"])
}
