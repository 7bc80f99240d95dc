package manifest

import (
	"encoding/json"
	"strings"
	"testing"
)

// Each answer is what kubectl 1.32 sends for such a file.
func TestAFileIsReadAsKubectlSendsIt(t *testing.T) {
	for _, test := range []struct{ reason, text, want string }{
		{"Windows-1252 in a comment", "kind: A\n# caf\xe9 \x93noir\x94\nx: a", `"a"`},
		{"and in a value", "kind: A\nx: caf\xe9 noir", "\"caf\ufffd noir\""},
		{"a literal block that ends the file", "kind: A\nx: |\n  a", `"a\n"`},
		{"a folded one, after half a CRLF", "kind: A\nx: >\n  a\r", `"a\n"`},
		{"one that keeps its blank lines", "kind: A\nx: |+\n  a\n  ", `"a\n\n"`},
		{"one that drops them", "kind: A\nx: |-\n  a", `"a"`},
		{"one beside an anchor", "kind: &k A\nx: |\n  a", `"a\n"`},
		{"JSON's numbers", `{"kind":"A","x":[1e1,1E+3,1.5E1,100e-2,80.00,0.50,1e21,"1e1"]}`, `[10,1000,15,1,80,0.5,1e+21,"1e1"]`},
	} {
		var got []byte
		for doc, err := range Read(strings.NewReader(test.text)) {
			if err != nil {
				t.Fatalf("%s: %v", test.reason, err)
			}
			got, _ = json.Marshal(doc.Unstructured().Object["x"])
		}
		if string(got) != test.want {
			t.Errorf("%s: got %s, want %s", test.reason, got, test.want)
		}
	}
}

func TestAnExponentIsAnIntegerOnlyThroughKubectl(t *testing.T) {
	const head = `{"apiVersion":"v1","kind":"Endpoints","metadata":{"generation":`
	testRead(t, []readTest{
		{"kubectl writes it out", head + "1e1}}", []string{"1:1 Endpoints/"}},
		{"which moves no position", head + `1e9},"x":[1.000000,2e5],"subsets":15e-1}`, []string{"line 1, column 88: subsets: expected a list, found the number 1.5"}},
	})
	want := "line 1, column 51: metadata.generation: expected a 64-bit integer, found the number 1e1"
	if got := summary(Decode([]byte(head + "1e1}}"))); got != want {
		t.Errorf("the server refuses it: got %q, want %q", got, want)
	}
}
