package manifest

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"sigs.k8s.io/yaml"

	"github.com/kuberules/kuberules/internal/testing/decodetest"
	"github.com/kuberules/kuberules/internal/testing/recorded"
)

// Small objects called @, in three lines and in one.
const (
	yamlObject = "apiVersion: v1\nkind: Endpoints\nmetadata: {name: @}\n"
	bom        = "\ufeff"
	jsonObject = `{"apiVersion":"v1","kind":"Endpoints","metadata":{"name":"@"}}`
)

func named(object, name string) string { return strings.ReplaceAll(object, "@", name) }

// summary is "position Kind/name" with whatever else is of note, or the error.
func summary(doc Document, err error) string {
	if err != nil {
		return err.Error()
	}
	text := fmt.Sprintf("%v %s/%s", doc.Position(""), doc.Kind, doc.Name)
	if doc.Typed() == nil {
		text += " (other)"
	}
	if doc.Unknown != nil {
		text += fmt.Sprint(" ", doc.Unknown)
	}
	return text
}

func summaries(r io.Reader) []string { return summariesBy(Reader{}, r) }

func summariesBy(reader Reader, r io.Reader) []string {
	var all []string
	for doc, err := range reader.Read(r) {
		all = append(all, summary(doc, err))
	}
	return all
}

type readTest struct {
	reason, text string
	want         []string
}

// testRead reads each text whole, byte by byte, and with CRLF; and leaves the
// loop at each document, which panics if Read goes on.
func testRead(t *testing.T, tests []readTest) {
	t.Helper()
	testReader(t, Reader{}, tests)
}

func testReader(t *testing.T, reader Reader, tests []readTest) {
	t.Helper()
	for _, test := range tests {
		for how, r := range map[string]io.Reader{
			"whole":        strings.NewReader(test.text),
			"byte by byte": iotest.OneByteReader(strings.NewReader(test.text)),
			"CRLF":         strings.NewReader(strings.ReplaceAll(test.text, "\n", "\r\n")),
		} {
			if diff := cmp.Diff(test.want, summariesBy(reader, r)); diff != "" {
				t.Errorf("%s, %s (-want +got):\n%s", test.reason, how, diff)
				break
			}
		}
		for left := range test.want {
			for range reader.Read(strings.NewReader(test.text)) {
				if left--; left < 0 {
					break
				}
			}
		}
	}
}

func mustDecode(tb testing.TB, text string) Document {
	tb.Helper()
	doc, err := Decode([]byte(text))
	if err != nil {
		tb.Fatal(err)
	}
	return doc
}

func TestDecode(t *testing.T) {
	for _, test := range []struct{ reason, text, want string }{
		{"JSON", "\n " + named(jsonObject, "a"), "2:2 Endpoints/a"},
		{"JSON with a byte-order mark", bom + named(jsonObject, "a"), "1:1 Endpoints/a"},
		{"YAML among empty documents", "---\n# a\n---\n" + named(yamlObject, "a") + "---\n", "4:1 Endpoints/a"},
		{"YAML that begins like JSON", "{apiVersion: v1, kind: Endpoints}", "1:1 Endpoints/"},
		{"another kind", "kind: Pod\nmetadata: {name: p}", "1:1 Pod/p (other)"},
		{"a list stays shut", "kind: List\nitems: [" + jsonObject + "]", "1:1 List/ (other)"},
		{"nothing", "# a\n", "line 1, column 1: the input holds no object"},
		{"two YAML documents", "kind: A\n---\nkind: B", "line 3, column 1: a second document, where one object is expected"},
		{"two JSON objects", "{}\n{}", "line 2, column 1: a second document, where one object is expected"},
		{"a wrong type", "{\"apiVersion\":\"v1\",\"kind\":\"Endpoints\",\n \"subsets\":{}}", "line 2, column 2: subsets: expected a list, found an object"},
	} {
		if got := summary(Decode([]byte(test.text))); got != test.want {
			t.Errorf("%s: got %q, want %q", test.reason, got, test.want)
		}
	}
}

func TestDecodeKeepsNoHoldOnItsArgument(t *testing.T) {
	data := []byte(jsonObject)
	doc, err := Decode(data)
	clear(data)
	if got, want := doc.Position("metadata.name"), (Position{1, 51}); err != nil || got != want {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestRecordedAnswers(t *testing.T) {
	for _, c := range recorded.Admissions(t) {
		doc, err := Decode(c.Object)
		if (err != nil) != c.Want.Malformed || (doc.Object == nil) != c.Want.Malformed {
			t.Errorf("%s, %s: got %T and %v, want malformed %t", c.File, c.ID, doc.Object, err, c.Want.Malformed)
		}
		if strings.HasPrefix(c.ID, "decode") && !slices.Equal(doc.Unknown, c.Want.Warnings) {
			t.Errorf("%s, %s: got unknown fields %q, want %q", c.File, c.ID, doc.Unknown, c.Want.Warnings)
		}
	}
}

func TestAnErrorComesWithItsObjectsName(t *testing.T) {
	for _, fault := range []string{"subsets: 5", "subsets: {{ .Values.subsets }}"} {
		doc, err := Decode([]byte(named(yamlObject, "a") + fault))
		var typed *Error
		if !errors.As(err, &typed) || typed.Position.Line != 4 {
			t.Errorf("%s: got %#v, want an *Error in line 4", fault, err)
		}
		want := Document{APIVersion: "v1", Kind: "Endpoints", Name: "a"}
		if diff := cmp.Diff(want, doc, cmpopts.IgnoreUnexported(doc)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", fault, diff)
		}
	}
}

func TestErrNoKind(t *testing.T) {
	for text, want := range map[string]bool{"replicas: 3": true, "- op: add": true, "words": true, "kind: StatefulSet": false, "a: [": false} {
		if _, err := Decode([]byte(text)); err == nil || errors.Is(err, ErrNoKind) != want {
			t.Errorf("%q: got %v, want ErrNoKind: %t", text, err, want)
		}
	}
}

func TestZeroValues(t *testing.T) {
	var none *Error
	got := append(summaries(nil), Document{}.Position("spec").String(), none.Error(), fmt.Sprint(none.Unwrap()))
	if zero := (Document{}); zero.Typed() != nil || zero.Unstructured() != nil || zero.Template() != "" {
		t.Error("the zero Document has content")
	}
	if diff := cmp.Diff([]string{"line 1, column 1: the reader is nil", "0:0", "<nil>", "<nil>"}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func BenchmarkDecode(b *testing.B) {
	for _, name := range []string{"statefulset", "flowschema", "endpoints-100"} {
		asJSON := recorded.BenchJSON(b, name)
		asYAML, err := yaml.JSONToYAML(asJSON)
		if err != nil {
			b.Fatal(err)
		}
		run := func(how string, read func() error) {
			b.Run(name+"/"+how, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if err := read(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
		run("JSON", func() error { _, err := Decode(asJSON); return err })
		run("YAML", func() error { _, err := Decode(asYAML); return err })
		run("YAMLToJSON", func() error {
			converted, err := yaml.YAMLToJSON(asYAML)
			if err == nil {
				_, _, err = decodetest.Object(converted)
			}
			return err
		})
	}
}
