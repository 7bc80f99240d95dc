package upstream

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"github.com/kuberules/kuberules/flowschema"
	"github.com/kuberules/kuberules/internal/testing/recorded"
	"github.com/kuberules/kuberules/statefulset"
)

// This test is here because strategicpatch would add ten modules to the library's go.mod.
func TestStrategicMergePatch(t *testing.T) {
	const (
		original = `{"spec": {"%[1]s": [{"name": "a"}]}, "status": {"conditions": [{"type": "A", "status": "True", "reason": "Kept"}, {"type": "B", "status": "True"}]}}`
		patch    = `{"spec": {"%[1]s": [{"name": "b"}]}, "status": {"conditions": [{"type": "A", "status": "False"}]}}`
		// Conditions merge by type, and an atomic list is replaced whole.
		want = `{"spec": {"%[1]s": [{"name": "b"}]}, "status": {"conditions": [{"type": "A", "status": "False", "reason": "Kept"}, {"type": "B", "status": "True"}]}}`
	)
	for atomicList, object := range map[string]runtime.Object{"volumeClaimTemplates": &statefulset.StatefulSet{}, "rules": &flowschema.FlowSchema{}} {
		got, err := strategicpatch.StrategicMergePatch(fmt.Appendf(nil, original, atomicList), fmt.Appendf(nil, patch, atomicList), object)
		if err != nil {
			t.Fatal(err)
		}
		read := recorded.Decode[map[string]any]
		if diff := cmp.Diff(read(t, fmt.Appendf(nil, want, atomicList)), read(t, got)); diff != "" {
			t.Errorf("%T (-want +got):\n%s", object, diff)
		}
	}
}
