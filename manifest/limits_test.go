package manifest

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const (
	maxDepth   = 10_000
	aliasLimit = "aliases expand to more than 1000000 values or 16 MiB"
	tooDeep    = "nested more than 10000 deep"
	tooLarge   = "the document is larger than 32 MiB: split it"
)

// endless repeats text for ever, and counts what was read.
type endless struct {
	text string
	read int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.read%len(e.text):])
	e.read += n
	return n, nil
}

// bomb doubles an anchor at each of 40 levels.
func bomb(level string) string {
	text := "kind: A\nl0: &l0 {a: b}\n"
	for i := range 40 {
		text += fmt.Sprintf("l%d: &l%[1]d %s\n", i+1, strings.ReplaceAll(level, "*", fmt.Sprint("*l", i)))
	}
	return text
}

func TestLimits(t *testing.T) {
	nested := func(depth int, inner string) string {
		return strings.Repeat("[", depth) + inner + strings.Repeat("]", depth)
	}
	for _, test := range []struct{ reason, text, want string }{
		{"aliases", bomb("[*, *]"), aliasLimit},
		{"merges, which write nothing", bomb("{<<: [*, *]}"), aliasLimit},
		{"aliases of one long string", "a: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*a,", 17) + "]", aliasLimit},
		{"a thousand aliases are fine", "kind: A\na: &a [" + strings.Repeat("x,", 100) + "]\nb: [" + strings.Repeat("*a,", 1000) + "]", "A/ (other)"},
		{"an anchor in itself", "a: &a {b: *a}", tooDeep},
		{"deep YAML", "a: " + nested(maxDepth+1, ""), "max depth"},
		{"deep JSON", `{"a":` + nested(maxDepth, "") + "}", "max depth"},
		{"depth by way of an alias", "a: &a " + nested(6000, "") + "\nb: " + nested(6000, "*a"), tooDeep},
		{"the deepest YAML", "kind: A\na: " + nested(maxDepth-1, "1"), "A/ (other)"},
		{"the deepest JSON", `{"kind":"A","a":` + nested(maxDepth-1, "1") + "}", "A/ (other)"},
		{"dense YAML", "a: [" + strings.Repeat("a,", 250_000) + "]", "more than 250000 keys and items"},
		{"a dense object", `{"apiVersion":"v1","kind":"Endpoints","subsets":[` + strings.Repeat("{},", 500_000) + "{}]}", "too many values"},
		{"many structs in little text", `{"apiVersion":"apps/v1","kind":"StatefulSet","spec":{"volumeClaimTemplates":[` + strings.Repeat("{},", 90_000) + "{}]}}", "too many values"},
		{"many structs by aliases", "apiVersion: apps/v1\nkind: StatefulSet\nspec: {template: {spec: {containers: [&c {volumeMounts: [" +
			strings.Repeat("{},", 1000) + "]}" + strings.Repeat(",*c", 450) + "]}}}", "too many values"},
		{"commas in text are no values", named(yamlObject, "a") + "x: '" + strings.Repeat(",", 600_000) + "'", "Endpoints/"},
		{"more than a request", named(yamlObject, strings.Repeat("x", 3<<20)), "over 3 MiB as JSON"},
		{"white space is not sent", strings.Replace(jsonObject, ",", ","+strings.Repeat(" ", 3<<20), 1), "Endpoints/"},
		{"a large document", "a: " + strings.Repeat("x", 32<<20), tooLarge},
	} {
		got := summaries(strings.NewReader(test.text + "\n---\nkind: Next"))
		if len(got) != 2 || !strings.Contains(got[0], test.want) || !strings.Contains(got[1], "Next/") {
			t.Errorf("%s: got %.200q, want %q and the next document", test.reason, got, test.want)
		}
	}
}

func TestADocumentWithoutEnd(t *testing.T) {
	r := &endless{text: strings.Repeat("x", 4000) + "\n"}
	var got []string
	for _, err := range Read(r) {
		got = append(got, fmt.Sprintf("%v, at %d MiB", errors.Unwrap(err), r.read>>20))
	}
	if diff := cmp.Diff([]string{tooLarge + ", at 32 MiB", "the document has not ended after 256 MiB: the rest of the input is not read, at 256 MiB"}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func liveBytes() int {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestALongStreamTakesTheMemoryOfOneDocument(t *testing.T) {
	const documents = 30_000
	for _, text := range []string{named(yamlObject, "&a a") + "---\n", jsonObject} {
		count, before := 0, liveBytes()
		for doc, err := range Read(io.LimitReader(&endless{text: text}, int64(documents*len(text)))) {
			if err != nil || doc.Object == nil {
				t.Fatalf("document %d: got %v, %v", count, doc.Object, err)
			}
			if count++; count == documents {
				if grown := liveBytes() - before; grown > 1<<20 {
					t.Errorf("%q: %d bytes are held", text, grown)
				}
			}
		}
		if count != documents {
			t.Errorf("%q: got %d documents, want %d", text, count, documents)
		}
	}
}
