package admission_test

import (
	"slices"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/cluster"
	"github.com/kuberules/kuberules/internal/testing/jsontree"
	"github.com/kuberules/kuberules/internal/testing/recorded"
	"github.com/kuberules/kuberules/validation"
)

// FuzzEveryKind sends any two objects through every operation, on any release with its
// default gates, with all on, or with those of beta off. Nothing may panic, change an
// argument, or fail in another way than a server does.
func FuzzEveryKind(f *testing.F) {
	var clusters []cluster.Config
	for _, release := range cluster.Releases() {
		for _, gates := range []string{"", "AllAlpha=true,AllBeta=true", "AllBeta=false"} {
			clusters = append(clusters, recorded.Config(release.String()+" "+gates))
		}
	}
	recorded.SeedPairs(f)

	f.Fuzz(func(t *testing.T, data, oldData []byte, choice uint8) {
		content, err := jsontree.Parse(data)
		if err != nil {
			return
		}
		oldContent, _ := jsontree.Parse(oldData) // without one, an update must fail cleanly
		obj, old := &unstructured.Unstructured{Object: jsontree.Copy(content)}, &unstructured.Unstructured{Object: jsontree.Copy(oldContent)}
		config := clusters[int(choice)%len(clusters)]
		on := admission.For(config)

		created, err := admission.Create(obj, on)
		for _, err := range []error{
			err,
			errorOf(admission.Update(obj, old, on, admission.Strict())),
			errorOf(admission.UpdateStatus(obj, old, on)),
			second(admission.Explain(obj, old, on)),
			second(admission.Upgrade(obj, config, clusters[(int(choice)+7)%len(clusters)])),
		} {
			if err != nil && !apierrors.IsInvalid(err) && !apierrors.IsBadRequest(err) {
				t.Fatalf("%.60s: an error of another kind: %v", config, err)
			}
		}
		if changed := append(jsontree.Differences(content, obj.Object), jsontree.Differences(oldContent, old.Object)...); len(changed) > 0 {
			t.Fatalf("%.60s: an argument was changed: %v", config, changed)
		}
		// An update may keep a field that a create has dropped.
		if err != nil || slices.ContainsFunc(created.Warnings, func(w validation.Warning) bool { return w.Rule == "dropped-field" }) {
			return
		}
		// It may also check more than a create, so a refusal is no fault here. A difference is.
		if changes, err := admission.Diff(obj, created.Object, on); err == nil && changes.Effect != admission.NoChange && !movesOnlyNodePorts(changes) {
			t.Fatalf("%.60s: the object differs from what was stored for it: %v", config, changes.Fields)
		}
	})
}

// movesOnlyNodePorts is for the ports of one number, which share a node port only on a create.
func movesOnlyNodePorts(changes admission.Changes) bool {
	return len(changes.Fields) > 0 && !slices.ContainsFunc(changes.Fields, func(c admission.Change) bool { return !strings.HasSuffix(c.Path, "].nodePort") })
}

func second[T any](_ T, err error) error { return err }
