package bundle_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kuberules/kuberules/bundle"
)

type files = map[string]string

const baseDeployment = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: web
        image: web:1
`

const deploymentPatch = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\n"

// overlays returns a base that dev and prod use, with more files or other contents.
func overlays(changes files) files {
	all := files{
		"base/kustomization.yaml": "resources: [web.yaml]", "base/web.yaml": baseDeployment,
		"dev/kustomization.yaml": "resources: [../base]\nnamePrefix: dev-", "prod/kustomization.yaml": "resources: [../base]",
	}
	maps.Copy(all, changes)
	return all
}

func prod(settings string) files {
	return overlays(files{"prod/kustomization.yaml": "resources: [../base]\n" + settings})
}

func with(all files, name, content string) files {
	all[name] = content
	return all
}

// places returns lines such as "base/web.yaml:3 refused (dev, prod)".
func places(findings []bundle.Finding) (lines []string) {
	for _, f := range findings {
		lines = append(lines, fmt.Sprintf("%s:%d %s (%s)", f.File, f.Line, f.Rule, f.Overlay))
	}
	return lines
}

func TestAFindingPointsAtWhereTheValueCameFrom(t *testing.T) {
	for _, test := range []struct {
		reason string
		files  files
		want   string
	}{
		{"sound overlays", overlays(nil), ""},
		{"a fault in the base, once", overlays(files{"base/web.yaml": baseDeployment + "        imagePullPolicy: Often\n"}), "base/web.yaml:14 refused (dev, prod)"},
		{"a field that the base lacks", overlays(files{"base/web.yaml": strings.Replace(baseDeployment, "        image: web:1\n", "", 1)}), "base/web.yaml:12 refused (dev, prod)"},
		{"that one overlay mends", with(prod("replicas: [{name: web, count: 1}]"), "base/web.yaml", baseDeployment+"  replicas: -1\n"), "base/web.yaml:14 refused (dev)"},
		{"a patch", with(prod("patches: [{path: p.yaml}]"), "prod/p.yaml", deploymentPatch+"spec:\n  replicas: -1"), "prod/p.yaml:5 refused (prod)"},
		{"that moves the base's container down", with(
			with(prod("patchesStrategicMerge: [p.yaml]"), "prod/p.yaml", deploymentPatch+"spec: {template: {spec: {containers: [{name: side, image: i:1}]}}}"),
			"base/web.yaml", baseDeployment+"        imagePullPolicy: Often\n"), "base/web.yaml:14 refused (dev, prod)"},
		{"an inline patch", prod("patches:\n- target: {kind: Deployment}\n  patch: |-\n    - op: add\n      path: /spec/replicas\n      value: -1\n"), "prod/kustomization.yaml:7 refused (prod)"},
		{"an appended element", with(prod("patches: [{path: p.yaml, target: {name: web}}]"), "prod/p.yaml",
			"- op: add\n  path: /spec/template/spec/containers/-\n  value:\n    name: side\n    imag: i\n    image: i:1"), "prod/p.yaml:5 unknown-field (prod)"},
		{"a component", with(prod("components: [../big]"), "big/kustomization.yaml", "kind: Component\nreplicas:\n- name: web\n  count: -1"), "big/kustomization.yaml:4 refused (prod)"},
		{"a label", prod("labels:\n- pairs:\n    team: a b"), "prod/kustomization.yaml:4 refused (prod)"},
		{"a namespace", prod("namespace: Prod"), "prod/kustomization.yaml:2 refused (prod)"},
		{"a prefix", prod("namePrefix: P_"), "prod/kustomization.yaml:2 refused (prod)"},
		{"a generator", prod("configMapGenerator:\n- name: a\n- name: Big"), "prod/kustomization.yaml:4 refused (prod)"},
		{"each overlay is an install", with(with(prod(""), "base/web.yaml", baseDeployment+"        env: [{name: A, valueFrom: {configMapKeyRef: {name: c, key: k}}}]\n"),
			"dev/kustomization.yaml", "resources: [../base]\nconfigMapGenerator: [{name: c, literals: [j=v]}]"), "base/web.yaml:14 key-missing (dev)"},
		{"a file outside the folder", with(prod("patches: [{path: ../p.yaml}]"), "p.yaml", deploymentPatch), "prod/kustomization.yaml:1 outside-folder (prod)"},

		{"a missing file", overlays(files{"base/kustomization.yaml": "resources:\n- web.yaml\n- gone.yaml"}), "base/kustomization.yaml:3 unreadable (dev, prod)"},
		{"a broken one", overlays(files{"base/web.yaml": baseDeployment + "\tx: 1"}), "base/web.yaml:14 unreadable (dev, prod)"},
		{"a repeated key", overlays(files{"base/web.yaml": baseDeployment + "        image: web:2\n"}), "base/web.yaml:14 unreadable (dev, prod)"},
		{"an unknown setting", prod("prefix: a"), "prod/kustomization.yaml:2 unreadable (prod)"},
		{"a patch for nothing", with(prod("patches: [{path: p.yaml}]"), "prod/p.yaml", core("Service", "web", "")), "prod/kustomization.yaml:1 unreadable (prod)"},
		{"a cycle", files{"a/kustomization.yaml": "resources: [../b]", "b/kustomization.yaml": "resources: [../a]"}, "b/kustomization.yaml:1 unreadable (a)"},
		{"an anchor that holds itself", overlays(files{"base/web.yaml": baseDeployment + "x: &a [*a]"}), "base/web.yaml:14 unreadable (dev, prod)"},
	} {
		inTree(t, test.files)
		findings := check(t, bundle.Checker{}, bundle.Files(".")).Findings
		if got := strings.Join(places(findings), "; "); got != test.want {
			t.Errorf("%s: got %s, want %s\n%q", test.reason, got, test.want, findings)
		}
	}
}

func TestWhatIsReadBesideKustomizations(t *testing.T) {
	inTree(t, overlays(files{
		"prod/old-patch.yaml": deploymentPatch, "spare/kustomization.yaml": "kind: Component\npatches: [{path: p.yaml}]", "spare/p.yaml": deploymentPatch,
		"plain/a.yaml": core("ConfigMap", "a", ""),
	}))
	var printed []string
	c := bundle.Checker{Stored: func(obj *unstructured.Unstructured) {
		printed = append(printed, fmt.Sprint(obj.GetName(), len(obj.GetAnnotations())))
	}}
	report := check(t, c, bundle.Files(".", "prod/kustomization.yaml"))
	want := []bundle.PassedOverFile{{Path: "prod/old-patch.yaml", Reason: "not listed by its kustomization"}, {Path: "spare/kustomization.yaml", Reason: "component that nothing uses"}}
	if diff := cmp.Diff(want, report.PassedOverFiles) + cmp.Diff([]string{"dev-web0", "a0", "web0"}, printed); diff != "" || report.Findings != nil || report.Kustomizations != 2 {
		t.Errorf("%+v\n%s", report, diff)
	}
	if report := check(t, bundle.Checker{Exclude: []string{"base"}}, bundle.Files(".")); report.Judged != 1 {
		t.Errorf("%d objects are judged without the base, want 1", report.Judged)
	}
}

func TestNothingIsFetchedOrRun(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer server.Close()
	plugin := "apiVersion: a.io/v1\nkind: Plugin\nmetadata:\n  name: p\n  annotations:\n    config.kubernetes.io/function: 'exec: {path: ./plugin}'"
	for _, test := range []struct {
		reason, settings string
		judged           int
	}{
		{"a remote file", "bases: [URL/a.yaml]", 2},
		{"a repository", "bases: ['URL/org/repo//deploy?ref=v1']", 2},
		{"with a patch for its object", "bases: [URL/a.yaml]\npatchesStrategicMerge: [remote.yaml]", 2},
		{"with keys for its ConfigMap", "bases: [URL/a.yaml]\nconfigMapGenerator: [{name: c, behavior: merge, literals: [a=b]}]", 2},
		{"with a value from its object", "bases: [URL/a.yaml]\nreplacements: [{source: {kind: Pod}, targets: [{select: {kind: Service}}]}]", 0},
		{"a chart", "helmCharts: [{name: db, repo: URL}]", 2},
		{"a generator's file", "configMapGenerator: [{name: c, files: [key=URL/a]}]", 2},
		{"a generator plugin", "generators: [plugin.yaml]", 2},
		{"a transformer plugin", "transformers: [plugin.yaml]", 0},
		{"a remote component", "components: [URL/org/repo]", 0},
		{"a remote patch", "patches: [{path: URL/p.yaml}]", 0},
		{"a remote schema", "openapi: {path: URL/a.json}", 0},
		{"a built-in transformer's patch", "transformers: [builtin.yaml]", 0},
		{"from a kustomization of them", "transformers: [config]", 0},
	} {
		builtin := "{apiVersion: builtin, kind: PatchTransformer, metadata: {name: p}, Path: '" + server.URL + "/p.yaml'}"
		inTree(t, files{
			"kustomization.yaml": "resources: [a.yaml]\n" + strings.ReplaceAll(test.settings, "URL", server.URL),
			"a.yaml":             service("other", "app: remote", "") + withPod("serviceAccountName: remote"), "remote.yaml": core("ServiceAccount", "remote", ""),
			"plugin.yaml": plugin, "builtin.yaml": builtin, "config/kustomization.yaml": "resources: [a.yaml]\nnamePrefix: a-", "config/a.yaml": builtin,
		})
		report := check(t, bundle.Checker{Strict: true}, bundle.Files("kustomization.yaml"))
		if report.Findings != nil || report.Judged != test.judged || report.PartlyBuilt != 1 || requests.Load() != 0 {
			t.Errorf("%s: %d requests, and %+v", test.reason, requests.Load(), report)
		} else if note := report.Notes[0]; note.Rule != "not-built" || note.Line < 1 || !strings.HasSuffix(note.Message, " . | kuberules -") {
			t.Errorf("%s: the note is %v", test.reason, note)
		}
	}
}

func TestOverlaysArePairedWithTheirNamesakes(t *testing.T) {
	claim := func(class string) string {
		return core("PersistentVolumeClaim", "data", claimSpec("1Gi", "storageClassName: "+class))
	}
	const own = "resources: [claim.yaml]"
	inTree(t, files{
		"old/dev/kustomization.yaml": own, "old/dev/claim.yaml": claim("slow"), "new/dev/kustomization.yaml": own, "new/dev/claim.yaml": claim("slow"),
		"old/prod/kustomization.yaml": own, "old/prod/claim.yaml": claim("fast"), "new/prod/kustomization.yaml": own, "new/prod/claim.yaml": claim("slow"),
		"old/test/kustomization.yaml": own, "old/test/claim.yaml": claim("test"), "new/test/kustomization.yaml": "resources: []",
		"old/far/kustomization.yaml": own, "old/far/claim.yaml": claim("far"), "new/far/kustomization.yaml": "helmCharts: [{name: db}]",
	})
	got := places(check(t, bundle.Checker{From: []bundle.Input{bundle.Files("old")}}, bundle.Files("new")).Findings)
	if diff := cmp.Diff([]string{"new/prod/claim.yaml:2 update-refused (new/prod)", "old/test/claim.yaml:2 claims-destroyed (old/test)"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestAKustomizationShowsNoSecret(t *testing.T) {
	const secret = "resources: [s.yaml]\n"
	for _, settings := range []string{
		"secretGenerator: [{name: s, literals: [hunter2]}]",
		"secretGenerator: [{name: S, literals: [a=hunter2]}]",
		"secretGenerator: [{name: s, literals: [a=hunter2, a=hunter2]}]",
		"secretGenerator: [{name: s, envs: [env]}]",
		"secretGenerator: [{name: s, literals: [a=hunter2}]",
		"secretGenerator: [{name: s, literals: [a=b], hunter2}]",
		secret + "patches: [{patch: '{apiVersion: v1, kind: Secret, metadata: {name: gone}, stringData: {a: hunter2}}'}]",
		secret + "patches: [{target: {name: s}, patch: '- {op: add, path: /a/b, value: hunter2}'}]",
		secret + "patches: [{target: {name: s}, path: p.yaml}]",
		"resources: ['https://user:hunter2@example.invalid/a/b?token=hunter2']",
	} {
		inTree(t, files{
			"kustomization.yaml": settings, "env": "hunter2!", "s.yaml": core("Secret", "s", "stringData: {a: hunter2}"),
			"p.yaml": core("ConfigMap", "any", "data: {a: hunter2!}"),
		})
		report := check(t, bundle.Checker{}, bundle.Files("."))
		if all := fmt.Sprintf("%#v", report); strings.Contains(all, "hunter2") || len(report.Findings)+len(report.Notes) == 0 {
			t.Errorf("%s gives %s", settings, all)
		}
	}
}

func TestAKustomizationReadsNothingOutsideItsRepository(t *testing.T) {
	inTree(t, files{"private": "x", "repo/kustomization.yaml": "configMapGenerator: [{name: c, files: [../private]}]"})
	if err := os.Mkdir("repo/.git", 0o700); err != nil {
		t.Fatal(err)
	}
	wantFindings(t, "a generator", check(t, bundle.Checker{}, bundle.Files("repo")).Findings, "unreadable /: outside the repository")
}

func TestOverlaysKeepTheirOwnFaults(t *testing.T) {
	without := func(field string) string {
		return "resources: [../base]\npatches: [{target: {kind: Deployment}, patch: '[{\"op\": \"remove\", \"path\": \"/spec/template/spec/containers/0/" + field + "\"}]'}]"
	}
	inTree(t, overlays(files{"dev/kustomization.yaml": without("image"), "prod/kustomization.yaml": without("name")}))
	wantFindings(t, "two absent fields have one position", check(t, bundle.Checker{}, bundle.Files(".")).Findings,
		"refused"+firstContainer+"image", "refused"+firstContainer+"name")
}

func TestOneOverlayRemovesNothingFromAnother(t *testing.T) {
	const settings = "resources: [../base, settings.yaml]"
	all := files{}
	for tree, prod := range map[string]string{"old/": settings, "same/": settings, "next/": "resources: [../base]"} {
		for name, content := range overlays(files{
			"base/web.yaml":           baseDeployment + "        envFrom: [{configMapRef: {name: settings}}]\n",
			"prod/kustomization.yaml": prod, "prod/settings.yaml": core("ConfigMap", "settings", ""),
		}) {
			all[tree+name] = content
		}
	}
	inTree(t, all)
	upgrade := bundle.Checker{From: []bundle.Input{bundle.Files("old")}}
	wantFindings(t, "nothing changes", check(t, upgrade, bundle.Files("same")).Findings)
	if got := check(t, upgrade, bundle.Files("next")).Findings; len(got) != 1 || got[0].Rule != "configmap-missing" || got[0].Overlay != filepath.Join("next", "prod") {
		t.Errorf("got %+v, want a missing ConfigMap in prod alone", got)
	}
}

func TestAnExistingObjectGetsOneNote(t *testing.T) {
	inTree(t, overlays(nil))
	limits := text(core("LimitRange", "l", "spec: {limits: [{type: Container, min: {cpu: 2}, max: {cpu: 1}}]}"))
	wantFindings(t, "for two overlays", check(t, bundle.Checker{Existing: []bundle.Input{limits}}, bundle.Files(".")).Notes, "admission-not-checked LimitRange/l")
}
