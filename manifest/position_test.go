package manifest

import (
	"fmt"
	"strings"
	"sync"
	"testing"
)

func TestPosition(t *testing.T) {
	inYAML := mustDecode(t, `# A comment.
---
apiVersion: v1
kind: Endpoints
metadata:
  name: first
  name: last
  labels:
    app: a
    app.kubernetes.io/name: b
    "a[0]": c
  annotations: {é: a, b: c}
subsets:
- &first
  ports:
  - port: 80
- *first
- <<: *first
  addresses: [{ip: a}, {ip: b}]
`)
	inJSON := mustDecode(t, "\n {\"kind\": \"A\",\n  \"é\": [1, {\"a\\u002eb\": \""+strings.Repeat("é", 1000)+"\", \"c\": 2}]}")
	for _, test := range []struct {
		reason     string
		doc        Document
		path, want string
	}{
		{"the object", inYAML, "", "3:1"},
		{"a missing field at the top", inYAML, "spec.selector", "3:1"},
		{"the last of two", inYAML, "metadata.name", "7:3"},
		{"a missing field", inYAML, "metadata.namespace", "5:1"},
		{"below a value", inYAML, "metadata.name.x", "7:3"},
		{"a key in brackets", inYAML, "metadata.labels[app.kubernetes.io/name]", "10:5"},
		{"a key after a dot", inYAML, "metadata.labels.app.kubernetes.io/name", "10:5"},
		{"a key that begins another", inYAML, "metadata.labels.app", "9:5"},
		{"is not its parent", inYAML, "metadata.labels.app.kubernetes.io/part-of", "8:3"},
		{"a key with brackets", inYAML, "metadata.labels[a[0]]", "11:5"},
		{"columns count characters", inYAML, "metadata.annotations[b]", "12:23"},
		{"an item", inYAML, "subsets[2].addresses[1]", "19:24"},
		{"an index past the end", inYAML, "subsets[3].ports", "13:1"},
		{"an alias", inYAML, "subsets[1]", "17:3"},
		{"through an alias", inYAML, "subsets[1].ports[0].port", "16:5"},
		{"through a merge", inYAML, "subsets[2].ports[0].name", "16:5"},
		{"a path that is cut short", inYAML, "subsets[1", "13:1"},
		{"a JSON object", inJSON, "", "2:2"},
		{"a JSON item", inJSON, "é[1]", "3:12"},
		{"a JSON key with an escape", inJSON, "é[1][a.b]", "3:13"},
		{"far along a line", inJSON, "é[1].c", "3:1029"},
	} {
		if got := test.doc.Position(test.path).String(); got != test.want {
			t.Errorf("%s: %s is at %s, want %s", test.reason, test.path, got, test.want)
		}
	}
}

// manyAddresses is Endpoints as JSON on one line, in which the key of address i
// is at column 66+11*i.
func manyAddresses(n int) string {
	return `{"apiVersion":"v1","kind":"Endpoints","subsets":[{"addresses":[ ` + strings.Repeat(`{"ip":"a"},`, n-1) + `{"ip":"a"}]}]}`
}

func TestManyPositionsAtOnce(t *testing.T) {
	const n = 10_000
	for line, text := range []string{manyAddresses(n), "# YAML\n" + manyAddresses(n)} {
		doc := mustDecode(t, text)
		var askers sync.WaitGroup
		for range 2 {
			askers.Add(1)
			go func() {
				defer askers.Done()
				for i := range n {
					if got, want := doc.Position(fmt.Sprintf("subsets[0].addresses[%d].ip", i)), (Position{line + 1, 66 + 11*i}); got != want {
						t.Errorf("address %d is at %v, want %v", i, got, want)
						return
					}
				}
			}()
		}
		askers.Wait()
		if allocs := testing.AllocsPerRun(10, func() { doc.Position("subsets[0].addresses[9999].ip") }); allocs > 1 {
			t.Errorf("%v allocations to walk an index that is already built", allocs)
		}
	}
}

func BenchmarkPositionOfEachAddress(b *testing.B) {
	for _, n := range []int{1000, 10_000, 100_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				doc := mustDecode(b, manyAddresses(n))
				for i := range n {
					doc.Position(fmt.Sprintf("subsets[0].addresses[%d].ip", i))
				}
			}
		})
	}
}
