package fakecluster_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	"k8s.io/client-go/rest"

	"github.com/kuberules/kuberules/fakecluster"
)

// FuzzHandler sends one request to a cluster as it was loaded. It must be answered without a panic, and leave the store readable.
func FuzzHandler(f *testing.F) {
	const maps, first = "/api/v1/namespaces/shop/configmaps", "/apis/example.com/v1/namespaces/shop/widgets/first"
	var inProtobuf bytes.Buffer
	sent := configMap("a")
	sent.APIVersion, sent.Kind = "v1", "ConfigMap"
	must(0, protobuf.NewSerializer(nil, nil).Encode(sent, &inProtobuf))

	f.Add("POST", maps+"?fieldValidation=Strict", runtime.ContentTypeJSON, "*/*", []byte(`{"metadata":{"generateName":"a"},"data":{"a":"b"}}`))
	f.Add("POST", maps, runtime.ContentTypeProtobuf, runtime.ContentTypeProtobuf, inProtobuf.Bytes())
	f.Add("POST", "/api/v1/namespaces/shop/services", runtime.ContentTypeYAML, runtime.ContentTypeYAML, []byte("metadata: {name: a}\nspec: {type: NodePort, ports: [{port: 1}]}"))
	f.Add("PATCH", first+"?fieldManager=m&force=true", "application/apply-patch+yaml", "", []byte("{apiVersion: example.com/v1, kind: Widget, spec: {extra: {a: [1]}}}"))
	f.Add("PATCH", first+"/scale", "application/json-patch+json", "application/json;as=Table;g=meta.k8s.io;v=v1", []byte(`[{"op":"add","path":"/spec/replicas","value":2}]`))
	f.Add("PATCH", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/widgets.example.com", "application/merge-patch+json", "", []byte(`{"spec":{"names":{"shortNames":["w"]}}}`))
	f.Add("PATCH", "/api/v1/namespaces/shop/status", "application/strategic-merge-patch+json", "", []byte(`{"status":{"conditions":[{"type":"A"}]}}`))
	f.Add("DELETE", first+"?gracePeriodSeconds=0", runtime.ContentTypeJSON, "", []byte(`{"propagationPolicy":"Orphan"}`))
	f.Add("GET", "/api/v1/namespaces?limit=1&labelSelector=a!=b&continue=", "", "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1", []byte{})
	f.Add("GET", "/api/v1/watch/namespaces/shop?resourceVersion=0", "", runtime.ContentTypeProtobuf, []byte{})
	f.Add("GET", "/api/v1/proxy/namespaces/shop/pods/a/b/c", "", "", []byte{})
	f.Add("GET", "/apis/example.com/v1", "", "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList", []byte{})

	// Most inputs change nothing, and a new cluster would be nearly all of their cost.
	var (
		c      *fakecluster.Cluster
		config *rest.Config
		loaded string
	)
	start := func(t testing.TB) {
		c = must(fakecluster.New(fakecluster.Options{Load: []string{"testdata/install"}}))
		config = c.Config()
		loaded = readBack(t, config)
	}
	start(f)
	f.Cleanup(func() { must(0, c.Close()) })

	f.Fuzz(func(t *testing.T, method, path, contentType, accept string, body []byte) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		request, err := http.NewRequestWithContext(ctx, method, config.Host+"/"+strings.TrimPrefix(path, "/"), bytes.NewReader(body))
		if err != nil {
			t.Skip("no client can send this")
		}
		request.Header = http.Header{"Authorization": {"Bearer " + config.BearerToken}, "Content-Type": {contentType}, "Accept": {accept}}
		defer func() {
			if readBack(t, config) != loaded || t.Failed() {
				must(0, c.Close())
				start(t)
			}
		}()
		response, err := config.Transport.RoundTrip(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close() //nolint:errcheck // only read
		if isWatch := response.ContentLength < 0; !isWatch && method != http.MethodHead && response.Header.Get("Content-Type") == runtime.ContentTypeJSON {
			if answer := must(io.ReadAll(response.Body)); !json.Valid(answer) {
				t.Errorf("the answer is not JSON: %s", answer)
			}
		}
	})
}

// readBack returns discovery and some lists. Each list has the store's resourceVersion, so any change shows.
func readBack(t testing.TB, config *rest.Config) (all string) {
	for _, path := range []string{"/apis", "/api/v1/namespaces", "/api/v1/configmaps", "/api/v1/services"} {
		response, body := send(t, config, "GET "+path, "")
		if response.StatusCode != http.StatusOK || !json.Valid([]byte(body)) {
			t.Errorf("%s answers %s", path, body)
		}
		all += body
	}
	return all
}
