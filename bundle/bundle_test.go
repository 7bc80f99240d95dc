package bundle_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberules/kuberules/bundle"
	"github.com/kuberules/kuberules/cluster"
	"github.com/kuberules/kuberules/internal/testing/recorded"
)

func TestFaultsAreFoundAndTheirTwinsPass(t *testing.T) {
	const dir = "testdata/faults/"
	expected, err := os.ReadFile(dir + "expected.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(expected)) {
		row := strings.Split(line, "\t")
		base, severity, kind, name, field := dir+row[0], bundle.Severity(row[1]), row[2], row[3], row[4]
		for _, release := range []cluster.Config{{}, cluster.MustParse("1.37")} {
			c, faulty := bundle.Checker{Cluster: release}, base+".yaml"
			if strings.HasPrefix(row[0], "upgrade-") {
				c.From, faulty = []bundle.Input{bundle.Files(base + ".old.yaml")}, base+".new.yaml"
			}
			got := check(t, c, bundle.Files(faulty)).Findings
			found := slices.ContainsFunc(got, func(f bundle.Finding) bool {
				return f.Severity == severity && f.Kind == kind && f.Name == name && strings.HasPrefix(f.Field, field)
			})
			if !found {
				t.Errorf("%s on %v: no %s about %s of %s %s in %q", faulty, release, severity, field, kind, name, got)
			}
			wantFindings(t, fmt.Sprint(base, " mended, on ", release), check(t, c, bundle.Files(base+".fixed.yaml")).Findings)
		}
	}
}

// TestRealCharts reads rendered public charts. A real server accepts them all.
func TestRealCharts(t *testing.T) {
	charts, _ := filepath.Glob(recorded.PublicManifests(t) + "/charts/*.yaml")
	objects, warnings := 0, 0
	for _, chart := range charts {
		report := check(t, bundle.Checker{Cluster: cluster.MustParse("1.37")}, bundle.Files(chart))
		objects, warnings = objects+report.Judged, warnings+report.Count(bundle.Warning)
		if report.Count(bundle.Error) > 0 {
			t.Errorf("%q", report.Findings)
		}
	}
	if warnings*20 >= objects {
		t.Errorf("%d warnings for %d objects", warnings, objects)
	}
}

// TestRealManifests reads files from public repositories. Their README has a row for
// each, with the verdict of a real 1.34 server on its Endpoints, StatefulSets and FlowSchemas.
func TestRealManifests(t *testing.T) {
	dir := recorded.PublicManifests(t)
	readme, err := os.ReadFile(filepath.Join(dir, "README.md"))
	if err != nil {
		t.Fatal(err)
	}
	folder, files := "", 0
	for line := range strings.Lines(string(readme)) {
		if heading, ok := strings.CutPrefix(line, "### "); ok {
			folder = strings.TrimSpace(heading)
		}
		if !strings.HasPrefix(line, "| `") {
			continue
		}
		files++
		cells := strings.Split(line, " | ")
		path, want := filepath.Join(dir, folder, strings.Trim(cells[0], "|` ")), cells[3]
		got := "accepted"
		for _, f := range check(t, bundle.Checker{Cluster: cluster.MustParse("1.34")}, bundle.Files(path)).Findings {
			switch {
			case f.Severity != bundle.Error || !slices.Contains([]string{"Endpoints", "StatefulSet", "FlowSchema"}, f.Kind):
			case f.Rule == "not-served":
				got = "version not served"
			default:
				got = "rejected"
			}
		}
		if !strings.HasPrefix(want, got) {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
	if files == 0 {
		t.Error("the README lists no file")
	}
}

func TestDocumentsThatAreNoGoodObjects(t *testing.T) {
	type counts struct{ Judged, Refused, Unreadable int }
	const storedJob = `spec: {selector: {matchLabels: {batch.kubernetes.io/controller-uid: u}}, template: {
  metadata: {labels: {batch.kubernetes.io/controller-uid: u, batch.kubernetes.io/job-name: a, controller-uid: u, job-name: a}},
  spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}`
	for _, test := range []struct {
		reason, input string
		counts        counts
		want          []string
	}{
		{"an unknown field", core("ConfigMap", "a", "dat: {}"), counts{1, 1, 0}, []string{"unknown-field ConfigMap/a dat"}},
		{"that is a slip", workload{container: "imagePullpolicy: Always"}.String(), counts{1, 1, 0},
			[]string{`unknown-field Deployment/web spec.template.spec.containers[0].imagePullpolicy: did you mean "imagePullPolicy"?`}},
		{"or indented too far", workload{container: "volumes: []"}.String(), counts{1, 1, 0},
			[]string{"unknown-field Deployment/web spec.template.spec.containers[0].volumes: one level up"}},
		{"a repeated field", core("ConfigMap", "a", "data: {}, data: {}"), counts{1, 0, 0}, []string{"repeated-key ConfigMap/a data"}},
		{"which may be unknown too", core("ConfigMap", "a", "dat: 1, dat: 2"), counts{1, 1, 0}, []string{"repeated-key ConfigMap/a dat", "unknown-field ConfigMap/a dat"}},
		{"in JSON only the last value counts", `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"a"},"data":{"a b":1},"data":{}}`, counts{1, 0, 0}, []string{"repeated-key ConfigMap/a data"}},
		{"in any kind", object("example.com/v1", "Widget", "a", "spec: {a: 1, a: 2}"), counts{}, []string{"repeated-key Widget/a spec.a"}},
		{"every value of the wrong type", core("ConfigMap", "a", "data: {a: 1, b: true}, immutable: 1"), counts{1, 1, 0},
			[]string{"refused ConfigMap/a data[a]", "refused ConfigMap/a data[b]", "refused ConfigMap/a immutable"}},
		{"a value of the wrong type", core("ConfigMap", "a", "data: {a: 1}"), counts{1, 1, 0}, []string{"refused ConfigMap/a data[a]"}},
		{"an annotation that the server cannot decode", object("apps/v1", "DaemonSet", "a, annotations: {deprecated.daemonset.template.generation: one}", ""),
			counts{1, 1, 0}, []string{"refused DaemonSet/a metadata.annotations[deprecated.daemonset.template.generation]"}},
		{"a key is blamed where it is written", core("Secret", "a", "stringData: {'a b': c}"), counts{1, 1, 0}, []string{"refused Secret/a stringData[<hidden>]"}},
		{"two objects run together", core("ConfigMap", "b", "kind: ConfigMap, metadata: {name: a}"), counts{1, 1, 0}, []string{"refused ConfigMap/a kind: ---"}},
		{"a Job read from a cluster has its generated selector", object("batch/v1", "Job", "a, uid: u", storedJob), counts{1, 0, 0}, nil},
		{"a version that is gone", object("batch/v1beta1", "CronJob", "a", ""), counts{1, 1, 0}, []string{"not-served CronJob/a apiVersion: batch/v1"}},
		{"a misspelt kind", core("ConfigMpa", "a", ""), counts{1, 1, 0}, []string{"unknown-kind ConfigMpa/a kind: ConfigMap"}},
		{"which others may still name", core("ConfigMpa", "a", "") + core("ConfigMap", "b", "") + withEnv("configMapKeyRef: {name: a, key: k}"),
			counts{3, 1, 0}, []string{"unknown-kind ConfigMpa/a kind"}},
		{"a custom resource", object("example.com/v1", "Widget", "a", ""), counts{}, nil},
		{"broken YAML hides no other document", "a: [\n" + core("ConfigMap", "a", ""), counts{1, 0, 1}, []string{"unreadable /"}},
	} {
		report := check(t, bundle.Checker{}, text(test.input))
		wantFindings(t, test.reason, report.Findings, test.want...)
		if got := (counts{report.Judged, report.Refused, report.Unreadable}); got != test.counts {
			t.Errorf("%s: got %+v, want %+v", test.reason, got, test.counts)
		}
	}
}

func TestAFindingHasItsPlace(t *testing.T) {
	got := check(t, bundle.Checker{Namespace: "shop"}, text("---\n# Source: shop/templates/a.yaml\napiVersion: v1\nkind: Service\nmetadata:\n  name: a\nspec:\n  ports:\n  - port: 70000\n    targetPort: 1\n")).Findings
	want := []bundle.Finding{{
		File: "in.yaml", Line: 9, Column: 5, Severity: bundle.Error, Rule: "refused", Kind: "Service", Namespace: "shop", Name: "a",
		Field: "spec.ports[0].port", Message: "Invalid value: 70000: use a number from 1 to 65535",
		Template: "shop/templates/a.yaml", Excerpt: bundle.Excerpt{Text: "  - port: 70000", Column: 5},
	}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestGoValues(t *testing.T) {
	settings := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "settings"}}
	before := settings.DeepCopy()
	report := check(t, bundle.Checker{}, bundle.Objects(settings, settings, (*corev1.Pod)(nil), &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "example.com/v1", Kind: "Widget"}, ObjectMeta: metav1.ObjectMeta{Name: "w"}}), bundle.Input{})
	wantFindings(t, "values", report.Findings, "duplicate-object ConfigMap/settings metadata.name", "unreadable /: index 2")
	if diff := cmp.Diff(before, settings) + cmp.Diff(map[string]int{"Widget": 1}, report.NotJudged); diff != "" || report.Findings[0].Line != 0 {
		t.Errorf("%+v\n%s", report.Findings, diff)
	}
}

func TestATypedListIsOpened(t *testing.T) {
	list := &corev1.ConfigMapList{Items: []corev1.ConfigMap{{ObjectMeta: metav1.ObjectMeta{Name: "Upper"}}}}
	wantFindings(t, "its item", check(t, bundle.Checker{}, bundle.Objects(list)).Findings, "refused ConfigMap/Upper metadata.name")
}

func TestFindingsAreCappedAndCounted(t *testing.T) {
	const ports = 1500
	got := check(t, bundle.Checker{}, text(workload{container: "env: [" + strings.Repeat("{},", ports) + "]"}.String())).Findings
	errors := slices.IndexFunc(got, func(f bundle.Finding) bool { return f.Rule != "refused" })
	var leftOut int
	if _, err := fmt.Sscan(got[len(got)-1].Message, &leftOut); err != nil || errors != bundle.MaxFindings || len(got) != errors+1 || leftOut < ports-errors {
		t.Errorf("%d findings, of which the last is %v", len(got), got[len(got)-1])
	}
}

func TestSettingsThatMakeNoSense(t *testing.T) {
	for want, c := range map[string]bundle.Checker{
		`did you mean "key-missing"?`: {Silence: []string{"key-mising"}},
		`no rule "refused"`:           {Silence: []string{"refused"}},
		`did you mean "warning"?`:     {FailOn: []string{"warnings"}},
		"cannot be a variable":        {Variables: map[string]string{"a-b": ""}},
		"cannot be a namespace":       {Namespace: "A"},
		"is silenced":                 {Silence: []string{"key-missing"}, FailOn: []string{"key-missing"}},
		"cannot exclude":              {Exclude: []string{"["}},
	} {
		if _, err := c.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestEachRuleIsDocumentedOnce(t *testing.T) {
	page, err := os.ReadFile("../docs/rules.md")
	if err != nil {
		t.Fatal(err)
	}
	rules := bundle.Rules()
	for i, rule := range rules {
		documented := strings.Contains(string(page), "| `"+rule+"` |")
		if !documented || i > 0 && rules[i-1] == rule {
			t.Errorf("%s has no row in the docs, or names two rules", rule)
		}
	}
}
