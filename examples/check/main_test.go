package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kuberules/kuberules/internal/testing/recorded"
)

func runCheck(stdin string, args ...string) (code int, stdout, stderr string) {
	var out, errOut strings.Builder
	code = run(args, strings.NewReader(stdin), &out, &errOut)
	return code, out.String(), errOut.String()
}

func TestCheck(t *testing.T) {
	const (
		endpoints = "apiVersion: v1\nkind: Endpoints\nmetadata: {name: db}\n"
		set       = `apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  selector: {matchLabels: {app: db}}
  volumeClaimTemplates:
    - {metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
  template:
    metadata: {labels: {app: db}}
    spec:
      containers: [{name: db, image: db, volumeMounts: [{name: data, mountPath: /data}]}]
`
		flowSchema = `---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: {name: %s}
spec:
  matchingPrecedence: %d
  priorityLevelConfiguration: {name: %s}
  rules:
    - subjects: [{kind: Group, group: {name: %q}}]
      resourceRules: [{verbs: ["*"], apiGroups: ["*"], resources: ["*"], namespaces: ["*"], clusterScope: true}]
`
		level = "---\napiVersion: flowcontrol.apiserver.k8s.io/v1\nkind: PriorityLevelConfiguration\nmetadata: {name: mine}\n"
	)
	for _, test := range []struct {
		reason, input, flags string
		code                 int
		lines                []string // how each begins, after "<stdin>:"
		summary              string
	}{
		{"a good object", endpoints, "", 0, nil, "1 checked, 0 rejected, 0 skipped, 0 unreadable; warnings: 0"},
		{"a warning passes", set, "", 0, []string{"4:1: StatefulSet/db: spec.serviceName: warning: "}, "warnings: 1"},
		{"but not under strict", set, "-strict", 1, []string{"4:1: StatefulSet/db: spec.serviceName: Required value: "}, "1 rejected"},
		{"unless it is silenced", set, "-strict -silence=other,service-name", 0, nil, "warnings: 0"},
		{"an unknown field warns", endpoints + "subset: []\n", "", 0, []string{"4:1: Endpoints/db: subset: warning: "}, "0 rejected"},
		{"and is rejected under strict", endpoints + "subset: []\n", "-strict", 1, []string{"4:1: Endpoints/db: subset: the field"}, "1 rejected"},
		{
			"the server's shifted and misspelt path is shown at the line to edit",
			set + "      volumes:\n        - name: a\n          emptyDir: {}\n          downwardAPI: {}\n        - name: b\n", "-silence=service-name", 1,
			[]string{"15:11: StatefulSet/db: spec.template.spec.volumes[1].downwarAPI: Forbidden: "}, "1 rejected",
		},
		{
			"an unreadable document hides no other, and outranks a rejection",
			endpoints + "subsets: 1\n---\n" + endpoints + "subsets: [{}]\n", "", 2,
			[]string{"4:1: Endpoints/db: subsets: ", "9:11: Endpoints/db: subsets[0]: Required value: "}, "1 rejected, 0 skipped, 1 unreadable",
		},
		{
			"a name cannot break the line", strings.Replace(endpoints, "db", `"a\nb"`, 1), "", 1,
			[]string{`3:12: "Endpoints/a\nb": metadata.name: Invalid value: "a\nb"`}, "1 rejected",
		},
		{
			"a level that was not seen is no failure", fmt.Sprintf(flowSchema, "a", 550, "mine", "team"), "-strict", 0,
			[]string{`7:32: FlowSchema/a: spec.priorityLevelConfiguration.name: warning: the priority level "mine"`}, "0 rejected",
		},
		{"it may come later in the files", fmt.Sprintf(flowSchema, "a", 550, "mine", "team") + level, "", 0, nil, "1 skipped"},
		{
			"a tie within a level changes nothing",
			fmt.Sprintf(flowSchema+flowSchema, "a", 550, "system", "one", "b", 550, "system", "two"), "", 0, nil, "warnings: 0",
		},
		{"a kind that is nearly ours", strings.Replace(endpoints, "Endpoints", "Endpoint", 1), "", 2, []string{"2:1: Endpoint/db: kind: "}, "1 unreadable"},
		{"a forgotten separator", set + "apiVersion: v1\nkind: Service\n", "", 2, []string{""}, "1 unreadable"},
		{"an array of objects", `[{"apiVersion": "v1", "kind": "Endpoints"}]`, "", 2, []string{"1:1: "}, "1 unreadable"},
		{"a list without a kind", "items:\n- {apiVersion: v1, kind: Endpoints}\n", "", 2, []string{"1:1: "}, "1 unreadable"},
		{"Helm's notes", endpoints + "\nNOTES:\nThank you for installing.\n", "", 2, []string{""}, "1 unreadable"},
		{
			"a schema behind another", fmt.Sprintf(flowSchema+flowSchema, "a", 550, "exempt", "team", "b", 600, "exempt", "team"), "", 0,
			[]string{"16:3: FlowSchema/b: spec.matchingPrecedence: warning: never wins"}, "warnings: 1",
		},
		{
			"a built-in one behind the user's", fmt.Sprintf(flowSchema, "a", 8999, "exempt", "system:serviceaccounts") +
				`      nonResourceRules: [{verbs: ["*"], nonResourceURLs: ["*"]}]`, "", 0,
			[]string{`6:3: FlowSchema/a: spec.matchingPrecedence: warning: the built-in schema "service-accounts": never wins`}, "warnings: 1",
		},
	} {
		code, stdout, _ := runCheck(test.input, append(strings.Fields(test.flags), "-")...)
		lines := strings.Split(strings.TrimSuffix(stdout, "\n"), "\n")
		begins := func(line, want string) bool { return strings.HasPrefix(line, "<stdin>:"+want) }
		if last := len(lines) - 1; code != test.code || !slices.EqualFunc(lines[:last], test.lines, begins) || !strings.Contains(lines[last], test.summary) {
			t.Errorf("%s: exit code %d, and\n%s", test.reason, code, stdout)
		}
	}
}

func TestPrintKeepsStandardOutputForYAML(t *testing.T) {
	code, stdout, stderr := runCheck("{apiVersion: v1, kind: Endpoints, metadata: {name: db}, subsets: [{addresses: [{ip: 10.0.0.1}], ports: [{port: 1}]}]}", "-print", "-")
	want := "---\napiVersion: v1\nkind: Endpoints\nmetadata:\n  name: db\n  namespace: default\n" +
		"subsets:\n- addresses:\n  - ip: 10.0.0.1\n  ports:\n  - port: 1\n    protocol: TCP\n"
	if diff := cmp.Diff(want, stdout); diff != "" || code != 0 || !strings.HasPrefix(stderr, "1 checked") {
		t.Errorf("exit code %d, standard error %q (-want +got):\n%s", code, stderr, diff)
	}
}

func TestArguments(t *testing.T) {
	dir := t.TempDir()
	chart := filepath.Join(dir, "Chart.YAML")
	if err := errors.Join(os.WriteFile(chart, []byte("apiVersion: v2\nname: web\n"), 0o600), os.WriteFile(filepath.Join(dir, "notes.txt"), []byte("{"), 0o600)); err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		reason string
		args   []string
		code   int
		output string
	}{
		{"a directory may hold other files", []string{dir}, 0, "1 skipped, 0 unreadable"},
		{"a file that is named must be a manifest", []string{chart}, 2, "1 unreadable"},
		{"a missing file", []string{filepath.Join(dir, "missing")}, 2, "1 unreadable"},
		{"a rule that does not exist", []string{"-silence", "servce-name", dir}, 0, `no rule "servce-name"`},
		{"no argument", nil, 2, "usage"},
		{"an unknown flag", []string{"-x"}, 2, "usage"},
		{"help", []string{"-h"}, 0, "usage"},
	} {
		if code, stdout, stderr := runCheck("", test.args...); code != test.code || !strings.Contains(stdout+stderr, test.output) {
			t.Errorf("%s: exit code %d, and\n%s%s", test.reason, code, stdout, stderr)
		}
	}
}

// TestRealManifests reads files from public repositories. Their README has a
// row for each, with a real server's verdict.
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
		cells, want := strings.Split(line, " | "), 0
		switch {
		case strings.HasPrefix(cells[3], "rejected"):
			want = 1
		case cells[3] == "version not served" && !strings.Contains(cells[2], "FlowSchema"):
			want = 2
		}
		files++
		if code, stdout, _ := runCheck("", filepath.Join(dir, folder, strings.Trim(cells[0], "|` "))); code != want {
			t.Errorf("exit code %d, want %d:\n%s", code, want, stdout)
		}
	}
	if files == 0 {
		t.Error("the README lists no file")
	}
}
