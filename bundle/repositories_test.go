package bundle_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/kuberules/kuberules/bundle"
)

// Each row is something that public repositories have.
func TestRepositoriesAsPeopleKeepThem(t *testing.T) {
	const own, subject = "resources: [a.yaml]", "service-account-missing RoleBinding/rb subjects[0].namespace"
	account := core("ServiceAccount", "a", "") + binding("ClusterRole", "view", "kind: ServiceAccount, name: a, namespace: apps")
	flux := object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", "apps", "spec: {targetNamespace: apps}")
	hook := "{apiVersion: v1, kind: ConfigMap, metadata: {generateName: a-, annotations: {helm.sh/hook: pre-install}}}"
	for _, test := range []struct {
		reason, namespace string
		files             files
		want              []string
	}{
		{"whoever applies a kustomization chooses the namespace", "", files{"kustomization.yaml": own, "a.yaml": account}, nil},
		{"for a Service's pods too", "", files{"kustomization.yaml": own, "a.yaml": web() + service("apps/s", "app: web", "")}, nil},
		{"as Flux does for plain files", "", files{"flux.yaml": flux, "apps/a.yaml": account}, nil},
		{"unless we are told which", "default", files{"kustomization.yaml": own, "a.yaml": account}, []string{subject}},
		{"or nothing says that a tool does", "", files{"a.yaml": account}, []string{subject}},
		{"Flux reads files outside a kustomization's folder", "", files{"flux.yaml": flux, "app/kustomization.yaml": "resources: [../a.yaml]", "a.yaml": web()}, nil},
		{"Argo CD generates the name of a Helm hook", "", files{"a.yaml": hook}, nil},
		{"which Helm does not", "", files{"a.yaml": "---\n# Source: c/templates/a.yaml\n" + hook}, []string{"depends-on-tool ConfigMap/a- metadata.generateName"}},
		{"JSON with comments", "", files{"a.yaml": web(), "tsconfig.json": "{\n  // strict\n  \"a\": 1,\n}"}, nil},
		{"the template of another tool", "", files{"a.yaml": web(), "helmfile.yaml": "releases:\n- name: {{ .Values.a }}"}, nil},
		{"a file of Skaffold", "", files{"skaffold.yaml": "{apiVersion: skaffold/v4beta6, kind: Config, metadata: {name: My_App}}"}, nil},
		{"the patch of a broken kustomization is no object", "", files{"kustomization.yaml": "patches: [sub/p.yaml]", "sub/p.yaml": deploymentPatch}, []string{"unreadable /: kustomize cannot build"}},
		{"nor is one that is not in use yet", "", files{"kustomization.yaml": own, "a.yaml": web(), "patches/p.yaml": deploymentPatch}, nil},
		{"without any kustomization, patches are manifests", "", files{"patches/a.yaml": core("ConfigMap", "A", "")}, []string{"refused ConfigMap/A metadata.name"}},
		{"a build that would take minutes", "", files{"kustomization.yaml": own, "a.yaml": strings.Repeat(core("ConfigMap", "a", ""), 5001)}, []string{"unreadable /: over 5000 objects"}},
		{"a label that has lost its parent", "", files{"a.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, app.kubernetes.io/name: a}}"},
			[]string{"unknown-field ConfigMap/a metadata.app.kubernetes.io/name: under labels"}},
		{"a variable in a selector", "", files{"a.yaml": workload{labels: `app: "${APP}"`}.String()}, nil},
	} {
		inTree(t, test.files)
		wantFindings(t, test.reason, check(t, bundle.Checker{Namespace: test.namespace}, bundle.Files(".")).Findings, test.want...)
	}
}

func TestAFailedPipeRemovesNothing(t *testing.T) {
	old := core("PersistentVolumeClaim", "data", claimSpec("1Gi", ""))
	report := check(t, bundle.Checker{From: []bundle.Input{text(old)}}, text(""))
	wantFindings(t, "an empty stream", append(report.Findings, report.Notes...))
	report = check(t, bundle.Checker{From: []bundle.Input{text(old)}}, bundle.Objects())
	wantFindings(t, "no Go values", report.Findings, "claims-destroyed PersistentVolumeClaim/data metadata.name")
}

func TestAFileThatIsNamedTwiceIsReadOnce(t *testing.T) {
	inTree(t, files{"a.yaml": web()})
	absolute, err := filepath.Abs("a.yaml")
	if err != nil {
		t.Fatal(err)
	}
	twice := []bundle.Input{bundle.Files("a.yaml"), bundle.Files(absolute)}
	if report := check(t, bundle.Checker{From: twice, Existing: twice}, twice...); report.Judged != 1 || report.Old != 1 || report.Findings != nil {
		t.Errorf("%d objects and %d old ones, with %q", report.Judged, report.Old, report.Findings)
	}
}
