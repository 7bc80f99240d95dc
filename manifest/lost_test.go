package manifest

import (
	"errors"
	"strings"
	"testing"
)

// Callers pass over other kinds, and over ErrNoKind. Neither may hide an object.
func TestNoObjectIsLostInSilence(t *testing.T) {
	const set, service = "apiVersion: apps/v1\nkind: StatefulSet\n", "apiVersion: v1\nkind: Service\n"
	const forgotten = `line 4, column 1: kind: given twice, so that this object replaces the "StatefulSet" above it: put a line --- between the two`
	for _, test := range []struct{ reason, text, want string }{
		{"a letter too few", "apiVersion: v1\nkind: Endpoint", `line 2, column 1: kind: "Endpoint" is spelled "Endpoints"`},
		{"a letter too many", "apiVersion: apps/v1\nkind: StatefullSet", `line 2, column 1: kind: "StatefullSet" is spelled "StatefulSet"`},
		{"a slip in the group", "apiVersion: flowcontrol.apiserver.k8s.oi/v1\nkind: FlowSchema",
			`line 1, column 1: apiVersion: "flowcontrol.apiserver.k8s.oi/v1" is not a known version of FlowSchema: use flowcontrol.apiserver.k8s.io/v1`},
		{"slips in both", "apiVersion: app/v1\nkind: StatefulSets", `line 2, column 1: kind: "StatefulSets" is spelled "StatefulSet", and is in apps/v1`},
		{"a forgotten marker", set + service, forgotten},
		{"before another of the three", set + "apiVersion: v1\nkind: Endpoints", forgotten},
		{"before a custom resource of the same name", set + "apiVersion: apps.kruise.io/v1\nkind: StatefulSet", forgotten},
		{"before a list", set + "apiVersion: v1\nkind: List\nitems: []", forgotten},
		{"in JSON", "{\n\"kind\": \"StatefulSet\",\n\"apiVersion\": \"v1\",\n\"kind\": \"Service\"}", forgotten},
		{"a JSON array", "[\n\t" + jsonObject + "\n]", "line 1, column 1: objects stand in a bare list"},
		{"a YAML sequence", "- apiVersion: v1\n  kind: Endpoints", "line 1, column 1: objects stand in a bare list"},
		{"items without a kind", `{"items": [` + jsonObject + "]}", "line 1, column 1: kind: missing: objects in items need the kind List"},
		{"whose own kinds are missing too", "apiVersion: v1\nitems: [{}]", "line 1, column 1: kind: missing: objects in items need the kind List"},
		{"a misspelt list", "apiVersion: v1\nkind: list\nitems: [" + jsonObject + "]", `line 2, column 1: kind: "list" is no list`},
	} {
		for _, reader := range []Reader{{}, allKinds("1.37")} {
			var errs []error
			for _, err := range reader.Read(strings.NewReader(test.text)) {
				errs = append(errs, err)
			}
			if len(errs) != 1 || errs[0] == nil || errors.Is(errs[0], ErrNoKind) || !strings.HasPrefix(errs[0].Error(), test.want) {
				t.Errorf("%s, with AllKinds %t: got %q, want %q", test.reason, reader.AllKinds, errs, test.want)
			}
		}
	}
}

func TestWhatOnlyLooksLost(t *testing.T) {
	const noKind = "line 1, column 1: not a Kubernetes object: "
	testRead(t, []readTest{
		{"a JSON patch", "- {op: add, value: {kind: A}}", []string{noKind + "found a list"}},
		{"a chart's values", "items: [{kind: fruit}]", []string{noKind + "it has no kind"}},
		{"a kind that overrides a merge", "<<: {apiVersion: v1, kind: Endpoints}\nkind: Service", []string{"1:1 Service/ (other)"}},
		{"a custom resource with objects in items", "apiVersion: a.io/v1\nkind: A\nitems: [" + jsonObject + "]", []string{"1:1 A/ (other)"}},
		{"another kind above one of the three", "kind: Service\napiVersion: v1\nkind: Endpoints", []string{"1:1 Endpoints/ [kind]"}},
	})
}

func TestAForgottenMarkerBetweenAnyKinds(t *testing.T) {
	testReader(t, allKinds("1.37"), []readTest{
		{"custom resources", "kind: A\napiVersion: a.io/v1\nkind: A", []string{
			`line 3, column 1: kind: given twice, so that this object replaces the "A" above it: put a line --- between the two`,
		}},
	})
}

func TestHelmsOtherOutput(t *testing.T) {
	const notes = ", column 1: this is Helm's NOTES text, which is no manifest: cut it off, or use helm template or helm get manifest"
	a := named(yamlObject, "a")
	testRead(t, []readTest{
		{"notes after the last document", a + "\nNOTES:\n1. Get the URL by running:\n  echo {a}\nNOTES:\n", []string{"1:1 Endpoints/a", "line 5" + notes}},
		{"notes that are valid YAML", a + "NOTES:\nCHART NAME: db\n---\n" + a, []string{"1:1 Endpoints/a", "line 4" + notes, "7:1 Endpoints/a"}},
		{"notes inside text are text", "kind: A\nx: |\n  NOTES:\n", []string{"1:1 A/ (other)"}},
		{"the summary before the first", "NAME: db\nLAST DEPLOYED: Mon May  6 07:08:09 2024\nMANIFEST:\n---\n" + a, []string{
			"line 1, column 1: not a Kubernetes object: this is Helm's summary of a release: use helm template or helm get manifest", "5:1 Endpoints/a",
		}},
	})
}
