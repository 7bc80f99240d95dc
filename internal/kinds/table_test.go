package kinds_test

import (
	"os"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberules/kuberules/cluster"
	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/testing/recorded"
)

func TestEveryKindHasRecordings(t *testing.T) {
	type sort struct {
		kind        *kinds.Kind
		cluster, op string
	}
	found := map[sort]bool{}
	for _, file := range recorded.ReleaseFiles(t) {
		for _, c := range recorded.Cases[recorded.ReleaseCase](t, "releases/"+file) {
			kind := kinds.BuiltIn().Named(*recorded.Decode[metav1.TypeMeta](t, c.Object))
			for _, answer := range c.Answers {
				for _, name := range answer.Clusters {
					found[sort{kind, name, c.Op}] = true
				}
			}
		}
	}
	for _, kind := range kinds.BuiltIn().All() {
		ops := []string{"create", "update"}
		if kind.Rules.Status != nil {
			ops = append(ops, "update-status")
		}
		for _, release := range cluster.Releases() {
			for _, op := range ops {
				if on := feature.Set(release); on.On(kind.Serving(kind.APIVersions[0])) && !found[sort{kind, release.String(), op}] {
					t.Errorf("%s of %s has no %s that %s answered", kind.Kind, kind.GroupVersion(), op, release)
				}
			}
		}
	}
}

func TestEveryKindIsInTheDocs(t *testing.T) {
	page, err := os.ReadFile("../../docs/generated/kinds.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, kind := range kinds.BuiltIn().All() {
		if !strings.Contains(string(page), "| "+kind.Kind+" | `"+kind.APIVersions[0]+"` |") {
			t.Errorf("docs/generated/kinds.md lacks %s of %s: run go generate ./...", kind.Kind, kind.GroupVersion())
		}
	}
}

func TestMutatingPolicyWithoutAPIVersionIsV1beta1(t *testing.T) {
	kind := kinds.BuiltIn().With(kinds.Compiled(nil)...).Named(metav1.TypeMeta{APIVersion: "admissionregistration.k8s.io/v1", Kind: "MutatingAdmissionPolicy"})
	if first := kind.Serving("").First(); first != 34 {
		t.Errorf("a typed policy is served from %s on, want 1.34", first)
	}
}
