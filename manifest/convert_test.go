package manifest

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
	kjson "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"

	"github.com/kuberules/kuberules/endpoints"
)

// compareWithKubectl holds convert to its twin, sigs.k8s.io/yaml, on one document.
func compareWithKubectl(t rapid.TB, text string) {
	t.Helper()
	roots, err := parseYAML([]byte(text))
	if err != nil || len(roots) != 1 {
		return
	}
	src, err := convert(roots[0], startOfFile())
	want, wantErr := yaml.YAMLToJSON([]byte(text))
	if failed := err != nil || len(src.faults) > 0; failed != (wantErr != nil) {
		t.Fatalf("%q: failed is %t, and kubectl's error %v", text, failed, wantErr)
	}
	if wantErr != nil {
		return
	}
	values := func(data []byte) (v any) {
		if err := kjson.UnmarshalCaseSensitivePreserveInts(data, &v); err != nil {
			t.Fatalf("%q gives %s: %v", text, data, err)
		}
		return v
	}
	if diff := cmp.Diff(values(want), values(src.json)); diff != "" {
		t.Fatalf("%q (-kubectl +got):\n%s", text, diff)
	}
}

func TestScalarsAreKubectls(t *testing.T) {
	for _, scalar := range strings.Split(`y|N|yes|No|ON|off|oN|True|tRUE|"yes"|'no'|~|null|Null||""|0|-0|+1|0644|0o17|089|0x1F|0b11|-0b11|1_000|`+
		`1.0|1.10|1e3|1E+3|.5|5.|1e21|1e-7|1e999999999|1e-999999999|.inf|-.Inf|.nan|9223372036854775807|99999999999999999999|12:30|`+
		`2024-05-06|2024-05-06T07:08:09Z|2024-5-6 7:8:9|10.0.0.1|500m|1Gi|=|!!str 1|!!str yes|!!int "1"|!!int a|!!float 1|!!bool yes|`+
		`!!bool "on"|!!null ""|!!binary aGk=|!!binary /w==|!!binary *|!Ref 1|"a\tb\"\\\0\e\u2028é<"|[a]|{a: b}`, "|") {
		compareWithKubectl(t, "value: "+scalar)
		compareWithKubectl(t, "? "+scalar+"\n: key")
	}
}

func TestAnyScalarIsKubectls(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		compareWithKubectl(t, "- "+rapid.StringMatching(`[-+.]?(0[xob]?)?[0-9_]{0,4}[.eE:]?[0-9a-f]{0,3}|[yYnNoO][eEoOnNfF]?[sSfF]?`).Draw(t, "scalar"))
		quoted, err := json.Marshal(rapid.String().Draw(t, "text"))
		if err != nil {
			t.Fatal(err)
		}
		compareWithKubectl(t, "- "+string(quoted))
	})
}

func TestMergesAreKubectls(t *testing.T) {
	const anchors = "a: &a {p: 1, q: {r: 1}}\nb: &b {p: 2, s: 2}\nc: &c {<<: *a, t: 3}\nk: &k p\nl: &l [*a]\nx: "
	for _, text := range []string{
		"*a", "{<<: *a}", "{<<: *a, q: {u: 1}}", "{p: 0, <<: *a}", "{<<: [*a, *b]}", "{<<: *a, <<: *b}", "{<<: *c}", "{<<: {p: 5}}",
		"{'<<': *a}", "{*k : 1}", "{<<: *k}", "{<<: *l}", "{<<: [1]}", "{<<: }", "{<<: []}", "{q: {a: 1}, q: {b: 2}}", "<<", "&x [*x]", "&x {<<: *x}",
	} {
		compareWithKubectl(t, anchors+text)
	}
}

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

func FuzzValuesAreKubectls(f *testing.F) {
	for _, seed := range []string{"0x1F", "1_0.5e3", "off", "2024-05-06", `"a\\tb"`, "!!float 1", "|\n  a\n"} {
		f.Add(seed)
	}
	bareTag := regexp.MustCompile(`!([^!\w]|$)`)
	f.Fuzz(func(t *testing.T, value string) {
		if bareTag.MatchString(value) {
			t.Skip("the parser drops a tag without a name, as docs/manifests.md says")
		}
		text := "a: " + value
		// Only the reading of scalars is ours; the two parsers differ on odd syntax.
		roots, err := parseYAML([]byte(text))
		if err != nil || len(roots) != 1 || len(roots[0].Content) != 2 || len(roots[0].Content[1].Content) > 0 {
			return
		}
		if _, err := yaml.YAMLToJSON([]byte(text)); err == nil {
			compareWithKubectl(t, text)
		}
	})
}
