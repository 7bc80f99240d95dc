// Package recorded gives tests the answers of a real control plane, and the
// objects that the benchmarks use. Each folder of testdata has a README.
package recorded

import (
	"compress/gzip"
	"embed"
	"encoding/json"
	"testing"
)

//go:embed testdata
var files embed.FS

// Cases decodes each line of testdata/<name>.jsonl.gz, for a name such as
// "mirror/mirror". A file without cases fails the test.
func Cases[Case any](tb testing.TB, name string) []Case {
	tb.Helper()
	file, err := files.Open("testdata/" + name + ".jsonl.gz")
	if err != nil {
		tb.Fatal(err)
	}
	lines, err := gzip.NewReader(file)
	if err != nil {
		tb.Fatalf("%s: %v", name, err)
	}
	var cases []Case
	for decoder := json.NewDecoder(lines); decoder.More(); {
		var c Case
		if err := decoder.Decode(&c); err != nil {
			tb.Fatalf("%s, case %d: %v", name, len(cases)+1, err)
		}
		cases = append(cases, c)
	}
	if len(cases) == 0 {
		tb.Fatalf("%s holds no cases", name)
	}
	return cases
}

// BenchJSON returns a benchmark object, valid and not defaulted: "statefulset",
// "flowschema" or "endpoints-100".
func BenchJSON(tb testing.TB, name string) []byte {
	tb.Helper()
	data, err := files.ReadFile("testdata/bench/" + name + ".json")
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

// Bench returns [BenchJSON] decoded.
func Bench[Object any](tb testing.TB, name string) *Object {
	tb.Helper()
	return Decode[Object](tb, BenchJSON(tb, name))
}

// Decode decodes JSON that the test knows to be good.
func Decode[Object any](tb testing.TB, data []byte) *Object {
	tb.Helper()
	object := new(Object)
	if err := json.Unmarshal(data, object); err != nil {
		tb.Fatal(err)
	}
	return object
}
