package manifest

import (
	"fmt"
	"strings"
	"testing"
)

func TestNoErrorShowsASecretsValue(t *testing.T) {
	const head = "apiVersion: v1\nkind: Secret\n"
	for _, test := range []struct{ reason, text, value string }{
		{"not base64", head + "data: {a: hunter2!}", "hunter2"},
		{"a number", head + "stringData: {pin: 4711}", "4711"},
		{"a boolean", head + "stringData: {a: true}", "true"},
		{"in place of the map", head + "stringData: a=hunter2", "hunter2"},
		{"under another field", head + "immutable: hunter2", "hunter2"},
		{"like a placeholder", head + "data: {a: $hunter2}", "hunter2"},
		{"like a template", head + "stringData:\n  a: {{hunter2}}", "hunter2"},
		{"like a template, in a line that does not parse", head + "stringData:\n  a: {{hunter2", "hunter2"},
		{"like an alias", head + "stringData:\n  a: *hunter2", "hunter2"},
		{"with a tag", head + "stringData:\n  a: !!int hunter2", "hunter2"},
		{"a number that JSON lacks", head + "stringData:\n  a: .Inf", ".Inf"},
		{"before the kind", "stringData:\n  a: *hunter2\n" + head, "hunter2"},
		{"under a misspelt kind", "apiVersion: v1\nkind: secrets\nstringData:\n  a: *hunter2", "hunter2"},
		{"in a typed list", "apiVersion: v1\nkind: SecretList\nitems:\n- data: {a: {{hunter2}}}", "hunter2"},
		{"in a long one", "apiVersion: v1\nkind: SecretList\nitems:\n- data: *hunter2\n" + strings.Repeat("- type: "+strings.Repeat("x", 1<<16)+"\n", 20), "hunter2"},
		{"one character of JSON", `{"kind":"Secret","data":{"a":"x"~"}}`, "~"},
	} {
		errors := 0
		for _, err := range allKinds("1.34").Read(strings.NewReader(test.text)) {
			if err == nil {
				continue
			}
			errors++
			if text := fmt.Sprintf("%v %+v", err, err); strings.Contains(text, test.value) {
				t.Errorf("%s: %v", test.reason, err)
			}
		}
		if errors != 1 {
			t.Errorf("%s: got %d errors, want 1", test.reason, errors)
		}
	}
}
