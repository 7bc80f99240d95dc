package cases

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kuberules/kuberules/internal/testing/recorded"
)

const configMap = "bases:\n- name: a\n  object: {apiVersion: v1, kind: ConfigMap, data: {k: v}}\n"

func TestShorthands(t *testing.T) {
	file, err := Parse([]byte(configMap + `  resend: {immutable: true}
  update:
    b: {old.data.k: <x*3>, data.(a.b): w, list: {$times: 2, $of: $i+5}, map: {$times: 1, $key: k$i, $of: v$i}, kind: null}`))
	if err != nil {
		t.Fatal(err)
	}
	last := file.Cases[len(file.Cases)-1]
	want := []string{
		"a: update: b",
		`{"apiVersion":"v1","data":{"k":"xxx"},"kind":"ConfigMap","metadata":{"namespace":"conformance"}}`,
		`{"apiVersion":"v1","data":{"a.b":"w","k":"xxx"},"immutable":true,"list":[5,6],"map":{"k0":"v0"},"metadata":{"namespace":"conformance"}}`,
	}
	if diff := cmp.Diff(want, []string{last.ID, string(last.Old), string(last.Object)}); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestMistakesAreRefused(t *testing.T) {
	for text, says := range map[string]string{
		"  creat: {}":                    `unknown field "bases[0].creat"`,
		"  vary: {patch: [data]}":        "not create, update or update-status",
		"  vary: {create: [spec]}":       "nothing to vary at spec",
		"  create: {b: {list.1: x}}":     "no index of a list of 0",
		"  create: {b: {data.k.l: x}}":   `has no part "l"`,
		"- {name: b, like: c}":           "an earlier base",
		"- {name: b, object: {kind: X}}": "not in the table of kinds",
	} {
		if _, err := Parse([]byte(configMap + text)); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: got %v, want an error with %q", text, err, says)
		}
	}
}

// TestRecordingsAreUpToDate fails for a file of cases that was changed and not recorded again.
func TestRecordingsAreUpToDate(t *testing.T) {
	paths, _ := filepath.Glob("../recorded/testdata/cases/*.yaml")
	if len(paths) == 0 {
		t.Fatal("found no file of cases")
	}
	inputs := func(cases []recorded.ReleaseCase) (all []string) {
		for _, c := range cases {
			all = append(all, fmt.Sprintf("%s %s %s %t", c.ID, c.Object, c.Old, c.Planted))
		}
		return all
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		file, err := Parse(text)
		name := strings.TrimSuffix(filepath.Base(path), ".yaml")
		if err != nil || !cmp.Equal(inputs(file.Cases), inputs(recorded.Cases[recorded.ReleaseCase](t, "releases/"+name))) {
			t.Errorf("%s differs from its recording (error: %v): go run ./internal/testing/cmd/record releases %s", path, err, name)
		}
	}
}
