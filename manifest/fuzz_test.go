package manifest

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/cluster"
	"github.com/kuberules/kuberules/internal/testing/recorded"
)

// FuzzRead takes any bytes as far as a verdict, with each reader.
func FuzzRead(f *testing.F) {
	readers := []Reader{{}}
	for _, release := range cluster.Releases() {
		readers = append(readers, Reader{Cluster: release, AllKinds: true})
	}
	for _, seed := range []string{
		yamlObject + "subsets:\n- &a {ports: [{port: 0x50}]}\n- <<: *a\n---\n" + jsonObject + jsonObject,
		"kind: EndpointsList\napiVersion: v1\nitems:\n- metadata: {name: a, name: b}\n- {{ x }}\n...\n{\"a\":\n{",
		"kind: StatefulSet\napiVersion: apps/v1\nspec: {template: {spec: {overhead: {cpu: '1e-999'}}}}",
		"\xff\xfea\x00:\x00", bom + "%YAML 1.1\n--- |\n a\r---\r", "kind: A\nkind: B\nNOTES:\n[{\"a\": 1e1}]",
	} {
		f.Add([]byte(seed), "subsets[0].ports", uint8(0))
	}
	for i, object := range oneOfEachKind(f) {
		asYAML, err := yaml.JSONToYAML(object)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(object, "spec", uint8(len(readers)-1))
		f.Add(asYAML, "metadata.name", uint8(1+i%(len(readers)-1)))
	}

	f.Fuzz(func(t *testing.T, data []byte, path string, choice uint8) {
		reader := readers[int(choice)%len(readers)]
		check := func(doc Document, err error) {
			at := doc.Position(path)
			var typed *Error
			if errors.As(err, &typed) {
				at = typed.Position
			}
			if at.Line < 1 || at.Column < 1 || err != nil && (typed == nil || doc.Typed() != nil || strings.Contains(err.Error(), "\n")) {
				t.Errorf("got position %v, object %v and error %q", at, doc.Typed(), err)
			}
			doc.read.Excerpt(doc.read.Position(path))
			if doc.Unstructured(); doc.Typed() != nil {
				_, _ = admission.Create(doc.Typed(), admission.For(reader.Cluster)) // Any verdict will do, but no panic.
			}
		}
		check(reader.Decode(data))
		for doc, err := range reader.Read(bytes.NewReader(data)) {
			check(doc, err)
		}
	})
}

// oneOfEachKind returns the first recorded object of each apiVersion and kind.
func oneOfEachKind(tb testing.TB) (objects [][]byte) {
	seen := map[string]bool{}
	for _, file := range recorded.ReleaseFiles(tb) {
		for _, c := range recorded.Cases[recorded.ReleaseCase](tb, "releases/"+file) {
			if doc, _ := allKinds("1.37").Decode(c.Object); !seen[doc.APIVersion+doc.Kind] {
				seen[doc.APIVersion+doc.Kind] = true
				objects = append(objects, c.Object)
			}
		}
	}
	return objects
}
