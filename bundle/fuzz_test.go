package bundle_test

import (
	"bytes"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kuberules/kuberules/bundle"
	"github.com/kuberules/kuberules/cluster"
	"github.com/kuberules/kuberules/internal/testing/recorded"
)

// FuzzCheck takes any text as an install, and any other as the one before it, on any two
// releases. Nothing may panic, and the counts must agree with the findings.
func FuzzCheck(f *testing.F) {
	recorded.SeedPairs(f)
	f.Add([]byte(web()+service("web", "app: web", "targetPort: http")+ingress("web", "number: 80")+budget("")), []byte(set("db", "data", "1Gi", "")), uint8(0))
	f.Add([]byte(gadgetDefinition()+gadget("g", "size: 1")+validatingPolicy("gadgets", validates("object.size < 2"), "")), []byte(gadgetDefinition()+gadget("g", "")), uint8(6))
	f.Add([]byte(labelledNamespace("pod-security.kubernetes.io/enforce: restricted")+core("ResourceQuota", "q", "spec: {hard: {pods: 1}}")+
		workload{spec: "replicas: '${N}'"}.String()+flowSchema("a", 500, "system", "get")), []byte(web()+core("Secret", "s", "stringData: {a: 'ENC[a]'}, sops: {}")), uint8(13))

	releases := cluster.Releases()
	f.Fuzz(func(t *testing.T, install, before []byte, choice uint8) {
		checker := bundle.Checker{
			Cluster: releases[int(choice)%len(releases)], FromCluster: &releases[int(choice)/len(releases)%len(releases)],
			From:   []bundle.Input{bundle.Stream("old", bytes.NewReader(before))},
			Strict: choice%2 == 0,
			Stored: func(*unstructured.Unstructured) {},
		}
		report := check(t, checker, bundle.Stream("new", bytes.NewReader(install)))
		destroys := slices.ContainsFunc(report.Findings, func(f bundle.Finding) bool { return f.Rule == "claims-destroyed" || f.Rule == "objects-destroyed" })
		if failed := destroys || report.Refused+report.Unreadable > 0; failed != (report.Count(bundle.Error) > 0) {
			t.Errorf("%d refused and %d unreadable, with the findings %q", report.Refused, report.Unreadable, report.Findings)
		}
	})
}
