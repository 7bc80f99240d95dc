package bundle_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kuberules/kuberules/bundle"
)

func yamlInput(documents ...string) []bundle.Input {
	if len(documents) == 0 {
		return nil
	}
	return []bundle.Input{bundle.Stream("in.yaml", strings.NewReader(strings.Join(documents, "\n---\n")))}
}

// rulesAndFields returns the findings and the notes, each as "rule Kind field".
func rulesAndFields(report bundle.Report) (got []string) {
	for _, f := range append(report.Findings, report.Notes...) {
		got = append(got, strings.TrimSpace(f.Rule+" "+f.Kind+" "+f.Field))
	}
	return got
}

func TestExistingObjectsSatisfyReferences(t *testing.T) {
	const (
		reader = `{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: "i:1",
  env: [{name: A, valueFrom: {configMapKeyRef: {name: settings, key: a}}}]}]}}`
		withKey    = `{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {a: b}}`
		withoutKey = `{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {other: b}}`
		unrelated  = `{apiVersion: v1, kind: ConfigMap, metadata: {name: Not_Valid}}`
		reference  = "Pod spec.containers[0].env[0].valueFrom.configMapKeyRef."
	)
	for _, test := range []struct {
		reason                  string
		strict                  bool
		install, existing, from []string
		want                    []string
	}{
		{"it meets the reference", true, []string{reader}, []string{withKey}, nil, nil},
		{"its keys count", true, []string{reader}, []string{withoutKey}, nil, []string{"key-missing " + reference + "key"}},
		{"the install's own takes its place", true, []string{reader, withoutKey}, []string{withKey}, nil, []string{"key-missing " + reference + "key"}},
		{"it is not judged, and being unused it shows no mistake", false, []string{reader}, []string{unrelated}, nil, nil},
		{"it makes no demands", true, []string{withoutKey}, []string{reader}, nil, nil},
		{
			"the upgrade removes it", false, []string{reader}, []string{withKey}, []string{withKey},
			[]string{"configmap-missing " + reference + "name", "removed ConfigMap metadata.name"},
		},
		{"the output of a command that has failed is an error", false, []string{withKey}, []string{""}, nil, []string{"unreadable"}},
		{"an empty list is an answer", false, []string{withKey}, []string{"{apiVersion: v1, kind: List, items: []}"}, nil, nil},
		{"a file that cannot be read is an error", false, []string{withKey}, []string{"a: ["}, nil, []string{"unreadable"}},
	} {
		checker := bundle.Checker{Strict: test.strict, Existing: yamlInput(test.existing...), From: yamlInput(test.from...)}
		report, err := checker.Check(yamlInput(test.install...)...)
		if diff := cmp.Diff(test.want, rulesAndFields(report)); err != nil || diff != "" || report.Judged != len(test.install) {
			t.Errorf("%s: error %v, %d judged, and findings (-want +got):\n%s", test.reason, err, report.Judged, diff)
		}
	}
}
