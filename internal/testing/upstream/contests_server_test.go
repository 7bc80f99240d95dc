package upstream

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"testing"

	kubeconform "github.com/yannh/kubeconform/pkg/validator"
	"sigs.k8s.io/yaml"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/internal/testing/controlplane"
	"github.com/kuberules/kuberules/internal/testing/recorded"
	"github.com/kuberules/kuberules/manifest"
	"github.com/kuberules/kuberules/statefulset"
)

// withServer leaves out the contests that need a control plane if there is none.
func withServer(setUp func(*testing.B, *controlplane.Client) contest) func(*testing.B) []contest {
	return func(b *testing.B) []contest {
		if os.Getenv(controlplane.ServerVariable) == "" {
			b.Logf("a row is left out: set %s", controlplane.ServerVariable)
			return nil
		}
		return []contest{setUp(b, controlplane.ForTest(b))}
	}
}

func dryRunContest(b *testing.B, server *controlplane.Client) contest {
	set := recorded.Bench[statefulset.StatefulSet](b, "statefulset")
	body, namespace := json.RawMessage(must(json.Marshal(set))), cmp.Or(set.Namespace, "default")
	if err := server.EnsureNamespace(namespace); err != nil {
		b.Fatal(err)
	}
	return contest{"`admission.Create` of a StatefulSet, against a dry run",
		func() bool { _, err := admission.Create(set); return err == nil },
		func() bool {
			return server.Call("POST", "/apis/apps/v1/namespaces/"+namespace+"/statefulsets?dryRun=All", body, nil) == nil
		}}
}

func kubeconformContest(b *testing.B, server *controlplane.Client) contest {
	text := must(yaml.JSONToYAML(recorded.BenchJSON(b, "statefulset")))
	checker := must(kubeconform.New([]string{localSchema(b, server)}, kubeconform.Opts{Strict: true}))
	return contest{"YAML file to verdict, StatefulSet, against kubeconform",
		func() bool {
			accepted := 0
			for doc := range manifest.Read(bytes.NewReader(text)) {
				if _, err := admission.Create(doc.Object); err == nil && len(doc.Unknown) == 0 {
					accepted++
				}
			}
			return accepted == 1
		},
		func() bool {
			return checker.Validate("set.yaml", io.NopCloser(bytes.NewReader(text)))[0].Status == kubeconform.Valid
		}}
}

// localSchema writes a strict JSON schema for StatefulSet, made from the server's
// OpenAPI, and returns its path.
func localSchema(b *testing.B, server *controlplane.Client) string {
	var openAPI struct {
		Components struct {
			Schemas map[string]map[string]any `json:"schemas"`
		} `json:"components"`
	}
	if err := server.Get("/openapi/v3/apis/apps/v1", &openAPI); err != nil {
		b.Fatal(err)
	}
	for _, definition := range openAPI.Components.Schemas {
		if definition["properties"] != nil {
			definition["additionalProperties"] = false
		}
	}
	file := filepath.Join(b.TempDir(), "statefulset.json")
	document := map[string]any{"$ref": "#/components/schemas/io.k8s.api.apps.v1.StatefulSet", "components": openAPI.Components}
	if err := os.WriteFile(file, must(json.Marshal(document)), 0o600); err != nil {
		b.Fatal(err)
	}
	return file
}
