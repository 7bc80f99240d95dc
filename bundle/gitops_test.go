package bundle_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kuberules/kuberules/bundle"
)

func job(metadata, image string) string {
	return object("batch/v1", "Job", join("j", metadata), "spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: "+image+"}]}}}")
}

func annotated(annotations string) string { return "annotations: {" + annotations + "}" }

func TestObjectsThatAreNotUpdated(t *testing.T) {
	const argo, flux = "argocd.argoproj.io/", "kustomize.toolkit.fluxcd.io/"
	for metadata, refused := range map[string]bool{
		"":                                true,
		annotated(argo + "hook: PreSync"): false,
		annotated(argo + "hook: Skip"):    false,
		annotated(argo + "hook: Sync, " + argo + "hook-delete-policy: HookSucceeded"): false,
		annotated(argo + "hook: Sync, " + argo + "hook-delete-policy: HookFailed"):    true,
		annotated(argo + "sync-options: 'Force=true, Replace=true'"):                  false,
		annotated(argo + "sync-options: Replace=true"):                                true,
		annotated(flux + "force: Enabled"):                                            false,
		"labels: {" + flux + "force: enabled}":                                        false,
		annotated(flux + "force: Disabled"):                                           true,
		annotated(flux + "ssa: IfNotPresent"):                                         false,
	} {
		report := check(t, bundle.Checker{From: []bundle.Input{text(job(metadata, "i:1"))}}, text(job(metadata, "i:2")))
		if report.Failed() != refused || !refused && report.Findings != nil {
			t.Errorf("%s: got %q, want a refusal: %t", metadata, report.Findings, refused)
		}
	}
}

func TestForcingAClaimDestroysIt(t *testing.T) {
	claim := func(class string) bundle.Input {
		return text(core("PersistentVolumeClaim", "a, "+annotated("kustomize.toolkit.fluxcd.io/force: enabled"), claimSpec("1Gi", "storageClassName: "+class)))
	}
	report := check(t, bundle.Checker{From: []bundle.Input{claim("slow")}}, claim("fast"))
	wantFindings(t, "findings", report.Findings, "claims-destroyed PersistentVolumeClaim/a spec.storageClassName")
	wantFindings(t, "notes", report.Notes, "recreated PersistentVolumeClaim/a spec.storageClassName")
}

func TestObjectsThatAreNotPruned(t *testing.T) {
	for annotation, kept := range map[string]bool{
		"helm.sh/resource-policy: keep": true, "argocd.argoproj.io/sync-options: Prune=false": true, "kustomize.toolkit.fluxcd.io/prune: disabled": true,
		"argocd.argoproj.io/sync-options: Delete=false": false, "kustomize.toolkit.fluxcd.io/prune: enabled": false,
	} {
		name := "a, " + annotated(annotation)
		old := core("PersistentVolumeClaim", name, claimSpec("1Gi", "")) + object("example.com/v1", "Widget", name, "")
		report := check(t, bundle.Checker{From: []bundle.Input{text(old)}}, text(core("ConfigMap", "b", "")))
		if report.Failed() == kept || (len(report.Notes) == 0) != kept {
			t.Errorf("%s: got %q and %q", annotation, report.Findings, report.Notes)
		}
	}
}

func TestEncryptedSecrets(t *testing.T) {
	const value, sops = "'ENC[AES256_GCM,data:AAAA,type:str]'", ", sops: {version: 3.9.0}"
	for _, test := range []struct{ reason, input, want string }{
		{"data", core("Secret", "s", "data: {a: "+value+"}"+sops), ""},
		{"a type that reads its values", core("Secret", "s", "type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: "+value+"}"+sops), ""},
		{"a key pair", core("Secret", "s", "type: kubernetes.io/tls, stringData: {tls.crt: "+value+", tls.key: "+value+"}"+sops), ""},
		{"its keys are still needed", core("Secret", "s", "type: kubernetes.io/tls, data: {tls.crt: "+value+"}"+sops), "refused Secret/s data[tls.key]"},
		{"and checked", core("Secret", "s", "stringData: {a b: "+value+"}"+sops), "refused Secret/s stringData[<hidden>]"},
		{"and looked up", core("Secret", "s", "data: {password: "+value+"}"+sops) + withEnv("secretKeyRef: {name: s, key: pasword}"),
			`key-missing Deployment/web spec.template.spec.containers[0].env[0].valueFrom.secretKeyRef.key: "password"`},
		{"nothing decrypts it without its metadata", core("Secret", "s", "data: {a: "+value+"}"), "refused Secret/s data[a]"},
	} {
		wantFindings(t, test.reason, check(t, bundle.Checker{}, text(test.input)).Findings, atMostOne(test.want)...)
	}
}

func atMostOne(finding string) []string {
	if finding == "" {
		return nil
	}
	return []string{finding}
}

func TestVariables(t *testing.T) {
	type values = map[string]string
	for _, test := range []struct {
		reason, input string
		given         values
		want          string
		unresolved    map[string]int
	}{
		{"a value is judged", core("ConfigMap", "'${A}'", ""), values{"A": "Big"}, "refused ConfigMap/Big metadata.name", nil},
		{"so is a default", core("ConfigMap", "'${B:=Big}'", ""), values{"A": "a"}, "refused ConfigMap/Big metadata.name", nil},
		{"a number becomes one", workload{spec: "replicas: '${A}'"}.String(), values{"A": "3"}, "", nil},
		{"even where a string belongs", core("ConfigMap", "a", "data: {a: '${A}'}"), values{"A": "3"}, "refused ConfigMap/a data[a]", nil},
		{"a value that breaks the YAML", core("ConfigMap", "a", "data: {a: '${A}'}"), values{"A": "a: b"}, "refused ConfigMap/a: no longer valid YAML", map[string]int{"A": 1}},
		{"one that is not given", core("ConfigMap", "'${B}'", "data: {a: '${B} $${C}'}"), values{"A": "a"}, "", map[string]int{"B": 2}},
		{"with none given", core("ConfigMap", "'${B}'", ""), nil, "", map[string]int{"B": 1}},
		{"a script's own", core("ConfigMap", "a", "data: {a: 'echo ${HOME}'}"), nil, "", nil},
		{"where a number belongs", core("Service", "a", "spec: {ports: [{port: '${P}'}]}"), nil, "", map[string]int{"P": 1}},
		{"the rest is judged", workload{spec: "replicas: '${N}', minReadySeconds: -1"}.String(), values{"A": "a"}, "refused Deployment/web spec.minReadySeconds", map[string]int{"N": 1}},
		{"an unknown field is one whatever its value", core("ConfigMap", "a", "dat: '${A}'"), nil, "unknown-field ConfigMap/a dat", nil},
		{"Flux is told not to", core("ConfigMap", "'${A}', labels: {kustomize.toolkit.fluxcd.io/substitute: disabled}", ""), values{"A": "a"}, "refused ConfigMap/${A} metadata.name", nil},
		{"in a Secret", core("Secret", "a", "data: {a: '${hunter2}'}"), values{"A": "a"}, "", map[string]int{"<hidden>": 1}},
	} {
		report := check(t, bundle.Checker{Variables: test.given}, text(test.input))
		wantFindings(t, test.reason, report.Findings, atMostOne(test.want)...)
		if diff := cmp.Diff(test.unresolved, report.Unresolved); diff != "" {
			t.Errorf("%s: %s", test.reason, diff)
		}
	}
}

func TestAnAnnotationSilencesARule(t *testing.T) {
	silencing := func(rules string) string { return "a, " + annotated(bundle.SilenceAnnotation+": '"+rules+"'") }
	const unused = "unused-silence ConfigMap/a metadata.annotations[kuberules/silence]: "
	for _, test := range []struct {
		reason, input string
		want          []string
	}{
		{"a warning and an error", core("ConfigMap", silencing("repeated-key, unknown-field"), "dat: 1, dat: 2"), nil},
		{"only there", core("ConfigMap", silencing("unknown-field"), "dat: 1") + core("ConfigMap", "b", "dat: 1"), []string{"unknown-field ConfigMap/b dat"}},
		{"across objects", web() + service(silencing("target-port-missing"), "app: web", "targetPort: htp"), nil},
		{"one that silences nothing", core("ConfigMap", silencing("key-missing"), ""), []string{unused + "no finding"}},
		{"a slip", core("ConfigMap", silencing("key-mising"), ""), []string{unused + `"key-missing"?`}},
		{"a refusal stays", core("ConfigMap", silencing("refused"), "data: {a b: c}"), []string{"refused ConfigMap/a data[a b]", unused + "no rule"}},
		{"a rule for upgrades waits for one", core("ConfigMap", silencing("claims-destroyed"), ""), nil},
		{"so does one about a tool's patch", core("ConfigMap", silencing("change-lost"), ""), nil},
	} {
		wantFindings(t, test.reason, check(t, bundle.Checker{}, text(test.input)).Findings, test.want...)
	}

	old := text(core("PersistentVolumeClaim", silencing("claims-destroyed"), claimSpec("1Gi", "")))
	wantFindings(t, "on an old object", check(t, bundle.Checker{From: []bundle.Input{old}}, text(web())).Findings)

	inTree(t, with(with(prod("patches: [{target: {name: a}, patch: '- {op: remove, path: /dat}'}]"),
		"base/web.yaml", core("ConfigMap", silencing("unknown-field"), "dat: 1")), "dev/kustomization.yaml", "resources: [../base]"))
	wantFindings(t, "one overlay needs it", check(t, bundle.Checker{}, bundle.Files(".")).Findings)
}

func TestFailOn(t *testing.T) {
	input := core("ConfigMap", "a", "data: {}, data: {}") + object("example.com/v1", "Widget", "a", "") + core("ConfigMap", "'${A}'", "")
	for name, want := range map[string]string{"key-missing": "map[]", "repeated-key": "map[repeated-key:1]", "warning": "map[repeated-key:1]", "not-judged": "map[not-judged:2]"} {
		report := check(t, bundle.Checker{FailOn: []string{name}}, text(input))
		if got := fmt.Sprint(report.FailedOn); got != want || report.Failed() != (want != "map[]") {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestAChangeBesideAVariable(t *testing.T) {
	job := func(image, script string) string {
		return object("batch/v1", "Job", "j", "spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: '"+image+"', command: ['"+script+"']}]}}}")
	}
	const refused = "update-refused Job/j spec.template.spec.containers[0].command"
	for _, test := range []struct{ reason, old, next, want string }{
		{"the text around it differs", job("i", "echo ${HOME} 1"), job("i", "echo ${HOME} 2"), refused + "[0]"},
		{"it may stand for the old value", job("i", "echo 1"), job("i", "echo ${N}"), ""},
		{"and hides no other change", job("i", "echo ${HOME} 1"), job("${IMAGE}", "echo ${HOME} 2"), refused + "[0]"},
	} {
		wantFindings(t, test.reason, check(t, bundle.Checker{From: []bundle.Input{text(test.old)}}, text(test.next)).Findings, atMostOne(test.want)...)
	}
}

func TestAFlowSchemaWithAnEncryptedLevelIsNotAnalyzed(t *testing.T) {
	schema := strings.Replace(flowSchema("late", 9999, `"ENC[AES256_GCM,data:x]"`, "get"), "spec:", `sops: {version: "3"}, spec:`, 1)
	wantFindings(t, "it refers to nothing, and still gets a finding", check(t, bundle.Checker{}, text(schema)).Findings, "not-analyzed FlowSchema/late")
}
