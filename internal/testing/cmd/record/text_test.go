package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestText(t *testing.T) {
	before, after := filepath.Join(t.TempDir(), "before.gz"), filepath.Join(t.TempDir(), "after.gz")
	for file, lines := range map[string][]string{
		before: {`{"id":"a","answers":[{"clusters":["1.33","1.34"],"want":{"allowed":true}}]}`, `{"id":"gone"}`},
		after:  {`{"id":"a","answers":[{"clusters":["1.33"],"want":{"allowed":true}},{"clusters":["1.34"],"want":{"allowed":false}}]}`, `{"id":"new","op":"create"}`},
	} {
		if err := writeFile(file, raw(lines)); err != nil {
			t.Fatal(err)
		}
	}
	for _, test := range []struct {
		args []string
		want string // or "" for an error
	}{
		{[]string{"show", after, "^new$"}, "--- # new\nid: new\nop: create\n"},
		{[]string{"show", after, "gone"}, ""},
		{[]string{"diff", before, after}, "changed: a\n  answers.(1.34).want.allowed: true -> false\nremoved: gone\nadded: new\n"},
		{[]string{"compare", after, "1.33", "1.34"}, "a\n  allowed: true -> false\n"},
		{[]string{"compare", after, "1.33", "1.35"}, ""},
	} {
		var out strings.Builder
		err := run(test.args, &out)
		if diff := cmp.Diff(test.want, out.String()); diff != "" || (err != nil) != (test.want == "") {
			t.Errorf("%s: error %v, and (-want +got):\n%s", test.args[0], err, diff)
		}
	}
}
