package validation_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/testing/decodetest"
	"github.com/kuberules/kuberules/internal/testing/recorded"
	"github.com/kuberules/kuberules/internal/value/lists"
	"github.com/kuberules/kuberules/validation"
)

func readFile(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// declaredRules returns "source/name" for each rule that the code has.
func declaredRules() sets.Set[string] {
	return sets.New(lists.Map(report.Rules(), func(r report.Rule) string { return string(r) })...)
}

func TestDocsListEveryWarningRule(t *testing.T) {
	documented, source := sets.New[string](), ""
	for line := range strings.Lines(readFile(t, "../docs/rules.md")) {
		if match := regexp.MustCompile("^`Source(\\w+)`:").FindStringSubmatch(line); match != nil {
			source = strings.ToLower(match[1])
		}
		if match := regexp.MustCompile("^\\| `([a-z-]+)` \\|").FindStringSubmatch(line); match != nil && source != "" {
			documented.Insert(source + "/" + match[1])
		}
	}
	if diff := cmp.Diff(sets.List(declaredRules()), sets.List(documented)); diff != "" {
		t.Errorf("(-code +docs):\n%s", diff)
	}
}

func TestEveryWarningRuleHasACase(t *testing.T) {
	untested := declaredRules().Delete("server/unknown-field", "advice/more-warnings") // no kind's rules give these
	for _, c := range recorded.Admissions(t) {
		for _, w := range judgeRecorded(c).Warnings {
			untested.Delete(string(w.Source) + "/" + w.Rule)
		}
	}
	tables := readFile(t, "warnings_test.go")
	files, err := filepath.Glob("../internal/rules/*/*_test.go")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range append(files, "../crd/warnings_test.go") {
		tables += readFile(t, file)
	}
	for _, rule := range sets.List(untested) {
		if _, name, _ := strings.Cut(rule, "/"); !strings.Contains(tables, `"`+name+" at ") && !strings.Contains(tables, `"`+rule+" ") {
			t.Errorf("no case gives %s", rule)
		}
	}
}

func TestDocsSayWhatEnforcesTheReference(t *testing.T) {
	cases := map[string]recorded.Admission{}
	for _, c := range recorded.Admissions(t) {
		cases[recorded.Decode[metav1.TypeMeta](t, c.Object).Kind+": "+c.ID] = c
	}
	unlisted, section := declaredRules(), ""
	for line := range strings.Lines(readFile(t, "testdata/reference.md")) {
		if heading, ok := strings.CutPrefix(line, "## "); ok {
			section = strings.TrimSpace(heading)
		}
		cells := lists.Map(strings.Split(line, "|"), func(cell string) string { return strings.Trim(cell, " `") })
		if len(cells) != 5 || cells[1] == "The reference" || cells[1] == "---" || strings.HasPrefix(cells[2], "not checked: ") {
			continue
		}
		if !enforces(t, cells[2], cases[section+": "+cells[3]]) {
			t.Errorf("this row is not true: %s", line)
		}
		unlisted.Delete("reference/" + strings.TrimPrefix(cells[2], "warning `"))
	}
	for rule := range unlisted {
		if strings.HasPrefix(rule, "reference/") {
			t.Errorf("no row names %s", rule)
		}
	}
}

func enforces(t *testing.T, by string, c recorded.Admission) bool {
	found := judgeRecorded(c)
	switch means, name, _ := strings.Cut(by, " `"); means {
	case "error at":
		return slices.ContainsFunc(found.Errors, func(err *field.Error) bool { return err.Field == name })
	case "warning":
		return c.Want.Allowed && slices.ContainsFunc(found.Warnings, func(w validation.Warning) bool {
			return w.Rule == name && w.Source == validation.SourceReference
		})
	case "bundle's rule":
		return strings.Contains(readFile(t, "../bundle/internal/install/rules.go"), `"`+name+`"`)
	case "default at":
		sent, _, _ := decodetest.Object(c.Object)
		before, after := valueAt(t, sent, name), valueAt(t, defaulted(sent), name)
		return !reflect.DeepEqual(before, after) && reflect.DeepEqual(after, valueAt(t, c.Want.Object, name))
	}
	pkg, function, _ := strings.Cut(by, ".")
	return strings.Contains(readFile(t, "../"+pkg+"/example_test.go"), "func Example"+strings.ReplaceAll(function, ".", "_")+"(")
}

// valueAt follows a path through the JSON of obj, taking the first element of each list.
func valueAt(t *testing.T, obj any, path string) any {
	data, err := json.Marshal(obj)
	if err != nil {
		t.Fatal(err)
	}
	value := *recorded.Decode[any](t, data)
	for name := range strings.SplitSeq(strings.ReplaceAll(path, "[0]", ""), ".") {
		fields, _ := value.(map[string]any)
		if value = fields[name]; value != nil && reflect.TypeOf(value).Kind() == reflect.Slice {
			value = value.([]any)[0]
		}
	}
	return value
}
