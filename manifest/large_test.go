package manifest

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// listText is a list in which "@" is an item's name, and "~" is padding.
type listText struct{ head, item, between, tail string }

func (l listText) with(padding int) string {
	items := make([]string, 60)
	for i := range items {
		items[i] = named(l.item, fmt.Sprint("n", i))
	}
	return strings.ReplaceAll(l.head+strings.Join(items, l.between)+l.tail, "~", strings.Repeat("x", padding))
}

// A short list is parsed whole, and is the twin of a long one.
func TestALongListReadsAsAShortOne(t *testing.T) {
	const (
		block = "- apiVersion: v1\n  kind: Endpoints\n  metadata:\n    name: @\n    uid: ~\n  colour: red\n"
		flow  = `{"apiVersion":"v1","kind":"Endpoints","metadata":{"name":"@","uid":"}],~"` + "\n" + `},"colour":1e1}`
		next  = "\n---\nkind: Next"
	)
	for reason, list := range map[string]listText{
		"as kubectl prints YAML":      {"apiVersion: v1\nitems:\n", block, "", "kind: List\nmetadata: {}" + next},
		"with CRLF":                   {"kind: List\r\nitems:\r\n", strings.ReplaceAll(block, "\n", "\r\n"), "", ""},
		"indented, with comments":     {"# Source: a\nkind: List\nitems: # b\n\n", "  - kind: A\n# c\n    x: |+\n      - ~\n\n    metadata: {name: @}\n", "", ""},
		"typed by its last line":      {"apiVersion: v1\nitems:\n", "- metadata: {name: @, uid: ~\n  }\n", "", "kind: EndpointsList"},
		"with an anchor in its head":  {"kind: List\nbase: &b {apiVersion: v1, kind: Endpoints, colour: red}\nitems:\n", "- <<: *b\n  metadata:\n    name: @\n    uid: ~\n", "", ""},
		"with an anchor in an item":   {"kind: List\nitems:\n- &a-1\n  apiVersion: v1\n  kind: Endpoints\n  colour: &c red\n", "- x: ~\n  y: *c\n  <<: *a-1\n", "- *a-1\n", ""},
		"with bad items":              {"kind: List\nitems:\n", block, "- 5\n- kind: {{ x }}\n- kind: List\n  items: [{kind: A}]\n", ""},
		"as kubectl prints JSON":      {"{\n \"apiVersion\": \"v1\",\n \"items\": [\n  ", flow, ",\n  ", "\n ],\n \"kind\": \"List\"\n}\n" + jsonObject},
		"in compact JSON":             {`{"kind":"List","x":["items"],"items":[`, flow, ",", "]}" + jsonObject},
		"with a number among objects": {`{"kind":"List","items":[`, flow, ",", ",5," + flow + "]}"},
		"in flow style":               {"{\n  kind: \"List\",\n  items: [", "{\n    kind: \"A\",\n    x: \"~\",\n    metadata: {name: \"@\"},\n  }", ", ", "],\n}" + next},
	} {
		describe := func(text string) (all []string) {
			for doc, err := range Read(strings.NewReader(text)) {
				all = append(all, fmt.Sprint(summary(doc, err), doc.Position("colour"), doc.Position("metadata.name"), doc.Template()))
			}
			return all
		}
		short := describe(list.with(1))
		if diff := cmp.Diff(short, describe(list.with(40_000))); diff != "" || len(short) < 60 {
			t.Errorf("%s: %d documents (-short +long):\n%.2000s", reason, len(short), diff)
		}
	}
}

func TestFaultsOfALongList(t *testing.T) {
	const item = "- kind: A\n  x: ~\n"
	for _, test := range []struct {
		reason string
		list   listText
		items  int
		want   string
	}{
		{"a syntax error costs one item", listText{"kind: List\nitems:\n- a: b: c\n", item, "", ""}, 60, "line 3, column 1: invalid YAML"},
		{"no kind", listText{"apiVersion: v1\nitems:\n", item, "", ""}, 60, "line 1, column 1: kind: the document has over 1 MiB of items"},
		{"a forgotten marker", listText{"kind: StatefulSet\nitems:\n", item, "", "kind: List"}, 60, "line 123, column 1: kind: the document has over 1 MiB of items"},
		{"cut off", listText{`{"kind":"List","items":[`, `{"kind":"A","x":"~"}`, ",", `,{"kind"`}, 60, "invalid JSON: unexpected end"},
		{"aliases share one limit", listText{"kind: List\nx: &x [" + strings.Repeat("~", 7) + "]\nitems:\n", item + "  y: *x\n", "", ""}, 59, aliasLimit},
	} {
		var errs []string
		items := 0
		for _, err := range Read(strings.NewReader(test.list.with(40_000))) {
			if err != nil {
				errs = append(errs, err.Error())
			} else {
				items++
			}
		}
		if items != test.items || len(errs) != 1 || !strings.Contains(errs[0], test.want) {
			t.Errorf("%s: got %d items and %q, want %d and %q", test.reason, items, errs, test.items, test.want)
		}
	}
}

func TestAListPastTheLimitOfADocumentTakesLittleMemory(t *testing.T) {
	const items = 570
	padding := strings.Repeat("x", 60_000)
	for _, list := range []listText{
		{"apiVersion: v1\nkind: List\nitems:\n", "- kind: A\n  apiVersion: a.io/v1\n  x: '" + padding + "'\n", "", "- kind: A"},
		{`{"apiVersion":"v1","kind":"List","items":[`, `{"kind":"A","x":"` + padding + `"},`, "", `{"kind":"A"}]}`},
	} {
		body := io.LimitReader(&endless{text: list.item}, int64((items-1)*len(list.item)))
		count, before := 0, liveBytes()
		for _, err := range Read(io.MultiReader(strings.NewReader(list.head), body, strings.NewReader(list.tail))) {
			if err != nil {
				t.Fatal(err)
			}
			if count++; count%(items/2) == 1 && liveBytes()-before > 8<<20 {
				t.Errorf("%q: %d bytes are held at item %d", list.head, liveBytes()-before, count)
			}
		}
		if count != items {
			t.Errorf("%q: got %d items, want %d", list.head, count, items)
		}
	}
}
