package manifest

import (
	"testing"

	"github.com/kuberules/kuberules/endpoints"
)

func TestUnknownAndRepeatedFields(t *testing.T) {
	const head = "apiVersion: v1\nkind: Endpoints\n"
	testRead(t, []readTest{
		{"in the order of the file", head + "subsets:\n- ports: [{port: 1, port: 2, colour: red}]\nStatus: {}", []string{
			"1:1 Endpoints/ [subsets[0].ports[0].port subsets[0].ports[0].colour Status]",
		}},
		{"the last counts", head + "metadata: {name: 1, name: b, name: c, labels: {a.b: x, a.b: z}}", []string{"1:1 Endpoints/c [metadata.name metadata.labels.a.b]"}},
		{"to override a merge repeats nothing", head + "metadata: {<<: [&a {name: a}, *a], name: b}", []string{"1:1 Endpoints/b"}},
		{"a forgotten marker", head + head, []string{"1:1 Endpoints/ [apiVersion kind]"}},
		{"JSON", `{"apiVersion":"v1","kind":"Endpoints","metadata":{"name":"a","name":"b"},"x":1}`, []string{"1:1 Endpoints/b [metadata.name x]"}},
	})
}

func TestARepeatedMappingReplacesTheFirst(t *testing.T) {
	doc := mustDecode(t, named(yamlObject, "a")+"metadata: {namespace: b}")
	if got := doc.Object.(*endpoints.Endpoints); got.Name != "" || got.Namespace != "b" {
		t.Errorf("got %q in %q, want no name in b", got.Name, got.Namespace)
	}
}

func TestWrongTypesInYAML(t *testing.T) {
	const head = "apiVersion: apps/v1\nkind: StatefulSet\n"
	testRead(t, []readTest{
		{"a YAML 1.1 boolean", head + "metadata:\n  labels:\n    a.io/on: yes", []string{
			"line 5, column 5: metadata.labels[a.io/on]: expected a string, found the boolean true: put it in quotes",
		}},
		{"a date where a time belongs", head + "metadata:\n  creationTimestamp: 2024-05-06", []string{
			`line 4, column 3: metadata.creationTimestamp: expected a time such as 2006-01-02T15:04:05Z, found the string "2024-05-06"`,
		}},
		{"a whole number with a point is sent without it", head + "spec: {replicas: 3.0}", []string{"1:1 StatefulSet/"}},
		{"a huge quantity, spelled with an escape", head + `spec: {template: {spec: {overhead: {cpu: "1\x65-999999999"}}}}`, []string{
			"line 3, column 37: spec.template.spec.overhead[cpu]: a quantity may have at most 1000 digits in a row " +
				`and an exponent of 3 digits; found the string "1e-999999999"`,
		}},
	})
}
