package bundle_test

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kuberules/kuberules/bundle"
)

func TestSecretsAreNotShown(t *testing.T) {
	const value, encoded = "hunter2", "aHVudGVyMg"
	secret := func(rest string) string { return core("Secret", "s", rest) }
	for _, input := range []string{
		secret("stringData: {a: hunter2}"),
		secret("stringData: {'bad key': hunter2}"),
		secret("data: {a: hunter2!}"),
		secret("stringData: hunter2"),
		secret("stringdata: {a: hunter2}"),
		secret("stringData: {a: hunter2"),
		secret("immutable: true, stringData: {a: hunter2}"),
		secret("type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: hunter2}"),
		"kind: Secret\napiVersion: v1\nmetadata: {name: s}\nstringData:\n  a: |\n---\n    password: hunter2\n",
		"kind: Secret\napiVersion: v1\nmetadata: {name: s}\n---\nhunter2\n",
		"{apiVersion: v1, metadata: {name: s}, stringData: {a: hunter2}}",
		secret("stringData: {a: b,hunter2}") + withEnv("secretKeyRef: {name: s, key: other}"),
		"{apiVersion: v1, kind: Secret, metadata: {name: s, labels: {a: hunter2!}}}",
		"apiVersion: v1\nkind: Sec\nmetadata: {name: s}\ndata: {a: *hunter2}",
		"apiVersion: v1\nkind: Secret\nmetadata: {name: s}\nstringData:\n  a: |\n" + core("ConfigMap", "a", "data: {a: hunter2}"),
		core("Secert", "s", "stringData: {a: hunter2}"),
		"{apiVersion: v1, kind: Secret, metadata: {name: s, annotations: {kubectl.kubernetes.io/last-applied-configuration: hunter2}}}",
	} {
		var all strings.Builder
		c := bundle.Checker{
			From:   []bundle.Input{text(secret("immutable: true, stringData: {a: hunter2, b: hunter2}") + core("Secret", "gone", "stringData: {a: hunter2}"))},
			Stored: func(obj *unstructured.Unstructured) { fmt.Fprint(&all, obj) },
		}
		fmt.Fprintf(&all, "%#v", check(t, c, text(input)))
		c.From = nil
		fmt.Fprintf(&all, "%#v", check(t, c, text(input)))
		if strings.Contains(all.String(), value) || strings.Contains(all.String(), encoded) {
			t.Errorf("%s gives %s", input, &all)
		}
	}
}

func TestWhatASecretsFindingsStillShow(t *testing.T) {
	for input, want := range map[string]string{
		core("Secret", "s", "data: {tls.key: '!'}"):            "refused Secret/s data[tls.key]: expected base64",
		core("Secret", "s", "stringdata: {}"):                  `unknown-field Secret/s <hidden>: did you mean "stringData"?`,
		core("Secret", "s", "type: kubernetes.io/ssh-auth"):    "refused Secret/s data[ssh-privatekey]",
		core("Secret", "S", ""):                                "refused Secret/<hidden> metadata.name: Invalid value: <hidden>",
		core("Secret", "s", "") + core("ConfigMap", "Big", ""): `refused ConfigMap/Big metadata.name: Invalid value: "Big"`,
	} {
		wantFindings(t, input, check(t, bundle.Checker{}, text(input)).Findings, want)
	}
}

func TestTheOldSecretIsNotShown(t *testing.T) {
	old := text(core("Secret", "s", "stringData: {password: abc, hunter2 tail!}"))
	notes := check(t, bundle.Checker{From: []bundle.Input{old}}, text(core("Secret", "s", "stringData: {password: new}"))).Notes
	if len(notes) != 1 || strings.Contains(notes[0].String(), "hunter2") {
		t.Errorf("got %q, want one note without the value", notes)
	}
}
