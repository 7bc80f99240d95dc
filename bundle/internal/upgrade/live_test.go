package upgrade_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kuberules/kuberules/bundle"
	"github.com/kuberules/kuberules/bundle/internal/upgrade"
	"github.com/kuberules/kuberules/cluster"
	"github.com/kuberules/kuberules/internal/options"
	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/value/lists"
)

var (
	changeCount = flag.Int("changes", 100, "how many random changes each real tool gets")
	changeSeed  = flag.Uint64("seed", 1, "where the random changes start")
)

// refusal returns our first error for an install of next, or with old for an upgrade.
func refusal(t *testing.T, tool upgrade.Tool, config cluster.Config, old, next string) string {
	t.Helper()
	checker := bundle.Checker{Cluster: config, Via: bundle.Tool(tool.Name)}
	if old != "" {
		checker.From = []bundle.Input{bundle.Stream("old", strings.NewReader("---\n"+old))}
	}
	report, err := checker.Check(bundle.Stream("next", strings.NewReader("---\n"+next)))
	if err != nil || report.Unreadable > 0 {
		t.Fatal(err, report.Findings)
	}
	if i := slices.IndexFunc(report.Findings, func(f bundle.Finding) bool { return f.Severity == bundle.Error }); i >= 0 {
		return report.Findings[i].String()
	}
	return ""
}

// TestRandomChangesByTheRealTools compares the verdict on each change, and what is then stored.
func TestRandomChangesByTheRealTools(t *testing.T) {
	for _, tool := range upgrade.Tools() {
		t.Run(tool.Name, func(t *testing.T) {
			actual := newRealTool(t, tool)
			config := actual.cluster()
			changes := slices.DeleteFunc(randomChanges(*changeSeed, *changeCount), func(c change) bool { return refusal(t, tool, config, "", c.old) != "" })
			if err := actual.deploy("random", lists.Map(changes, func(c change) string { return c.old })...); err != nil {
				t.Fatal(err)
			}
			err := actual.deploy("random", lists.Map(changes, func(c change) string { return c.next })...)
			stored, refused := actual.stored(), 0
			for _, c := range changes {
				ours, taken := refusal(t, tool, config, c.old, c.next), stored[c.name].GetLabels()["version"] == "next"
				if taken != (ours == "") {
					t.Errorf("%s is taken: %t, and we say %q\n%s\n%s", c.name, taken, ours, c.old, c.next)
				} else if !taken {
					refused++
				} else if diff := cmp.Diff(stored[c.name].Object, foreseen(t, tool, config, c), ignoreAllocated()); diff != "" {
					t.Errorf("%s (-server +ours):\n%s\n%s\n%s", c.name, diff, c.old, c.next)
				}
			}
			if t.Logf("%d changes, of which %d are refused", len(changes), refused); refused == 0 || refused == len(changes) {
				t.Errorf("the changes should have both outcomes: %v", err)
			}
		})
	}
}

func foreseen(t *testing.T, tool upgrade.Tool, config cluster.Config, c change) map[string]any {
	t.Helper()
	var old, next unstructured.Unstructured
	if old.UnmarshalJSON(asJSON(t, c.old)) != nil || next.UnmarshalJSON(asJSON(t, c.next)) != nil {
		t.Fatalf("%s is no object", c.name)
	}
	opts := options.Set{Features: feature.Set(config), ExplicitRelease: true}
	update, err := upgrade.New(&next, &old, opts, opts)
	if err != nil {
		t.Fatal(err)
	}
	result, err := update.By(tool)
	if err != nil || result.Errors != nil {
		t.Fatal(c.name, err, result.Errors)
	}
	stored, err := result.Stored.Unstructured()
	if err != nil {
		t.Fatal(err)
	}
	return stored.Object
}

// ignoreAllocated leaves out the metadata, the status, and what only a server can choose.
func ignoreAllocated() cmp.Option {
	return cmp.Options{
		cmpopts.IgnoreMapEntries(func(key string, value any) bool {
			fields, _ := value.(map[string]any)
			isAddress := (key == "clusterIP" || key == "clusterIPs") && !strings.Contains(fmt.Sprint(value), "None")
			return key == "metadata" && fields["name"] != nil || key == "status" || key == "nodePort" || isAddress
		}),
		cmpopts.EquateEmpty(),
	}
}

// TestHabitsOfTheRealTools has what is no matter of merging. Each row is an install, and then perhaps an upgrade.
func TestHabitsOfTheRealTools(t *testing.T) {
	configMap := func(metadata, rest string) string {
		return "{apiVersion: v1, kind: ConfigMap, metadata: {" + metadata + "}, " + rest + "}"
	}
	sized := func(name string, n int) string {
		return configMap("name: "+name, "data: {k: "+strings.Repeat("x", n)+"}")
	}
	hook := func(name, events, policy, rest string) string {
		return configMap("name: "+name+", annotations: {helm.sh/hook: '"+events+"', "+policy+"}", rest)
	}
	const always, onFailure, onSuccess = "pre-install,pre-upgrade", "helm.sh/hook-delete-policy: hook-failed", "helm.sh/hook-delete-policy: hook-succeeded"
	const first, second = "immutable: true, data: {k: a}", "immutable: true, data: {k: b}"
	const repeated = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: repeated}, spec: {selector: {matchLabels: {a: b}},
  template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i, env: [{name: A, value: a}, {name: A, value: b}]}]}}}}`
	twice := func(name string) []string {
		return []string{configMap("name: "+name, first), configMap("name: "+name, first)}
	}
	for _, tool := range upgrade.Tools() {
		t.Run(tool.Name, func(t *testing.T) {
			actual := newRealTool(t, tool)
			config := actual.cluster()
			for _, test := range []struct {
				name      string
				old, next []string
			}{
				{"generated", nil, []string{configMap("generateName: a-", first)}},
				{"generated-hook", nil, []string{configMap("generateName: a-, annotations: {helm.sh/hook: pre-install}", first)}},
				{"generated-kept-hook", nil, []string{configMap("generateName: a-, annotations: {helm.sh/hook: pre-install, "+onFailure+"}", first)}},
				{"generated-passing-hook", nil, []string{configMap("generateName: a-, annotations: {helm.sh/hook: pre-install, "+onSuccess+"}", first)}},
				{"large", nil, []string{sized("large", 262_000)}},
				{"nearly-large", nil, []string{sized("nearly-large", 261_900)}},
				{"repeated", nil, []string{repeated}},
				{"twice", nil, twice("twice")},
				{"twice-later", twice("twice-later")[:1], twice("twice-later")},
				{"twice-and-new", []string{configMap("name: other", first)}, twice("twice-and-new")},
				{"hook", []string{hook("a", always, "", first)}, []string{hook("a", always, "", second)}},
				{"kept-hook", []string{hook("b", always, onFailure, first)}, []string{hook("b", always, onFailure, second)}},
				{"same-kept-hook", []string{hook("c", always, onFailure, first)}, []string{hook("c", always, onFailure, first)}},
				{"passing-hook", []string{hook("d", always, onSuccess, first)}, []string{hook("d", always, onSuccess, second)}},
				{"install-hook", []string{hook("e", "pre-install", onFailure, first)}, []string{hook("e", "pre-install", onFailure, second)}},
			} {
				if test.old != nil {
					if err := actual.deploy(test.name, test.old...); err != nil {
						t.Fatal(err)
					}
				}
				err := actual.deploy(test.name, test.next...)
				if ours := refusal(t, tool, config, strings.Join(test.old, "\n---\n"), strings.Join(test.next, "\n---\n")); (err == nil) != (ours == "") {
					t.Errorf("%s: the tool says %v, and we say %q", test.name, err, ours)
				}
			}
		})
	}
}

// TestAScaledWorkloadByTheRealTools takes the old object from the cluster, which alone knows who has scaled it.
func TestAScaledWorkloadByTheRealTools(t *testing.T) {
	const web = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 1, selector: {matchLabels: {a: b}},
  template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: "i:1"}]}}}}`
	for _, tool := range upgrade.Tools() {
		t.Run(tool.Name, func(t *testing.T) {
			actual := newRealTool(t, tool)
			next := strings.NewReplacer("i:1", "i:2", "name: web", "name: web, namespace: "+actual.namespace).Replace(web)
			if err := actual.deploy("web", web); err != nil {
				t.Fatal(err)
			}
			actual.kubectl("scale", "deployment/web", "--replicas=3")
			ours := refusal(t, tool, actual.cluster(), actual.kubectl("get", "deployment/web", "-o", "yaml", "--show-managed-fields"), next)
			if err := actual.deploy("web", next); (err == nil) != (ours == "") || (err != nil) != (tool.NonForcingManager != "") {
				t.Errorf("the tool says %v, and we say %q", err, ours)
			}
		})
	}
}
