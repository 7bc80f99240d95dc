package write

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kuberules/kuberules/internal/feature"
	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/options"
	"github.com/kuberules/kuberules/internal/testing/mutate"
	"github.com/kuberules/kuberules/internal/testing/recorded"
)

// outcome is blind to the order of managedFields, which follows a clock.
type outcome struct {
	Reason  metav1.StatusReason
	Object  *unstructured.Unstructured
	Entries map[string]any
}

func outcomeOf(w Write) (result outcome) {
	stored, _, err := w.Admit()
	if err != nil {
		return outcome{Reason: apierrors.ReasonForError(err)}
	}
	result.Object, _ = stored.Unstructured()
	entries, _, _ := unstructured.NestedSlice(result.Object.Object, "metadata", "managedFields")
	result.Entries = map[string]any{}
	for i, e := range stored.Typed.GetManagedFields() {
		result.Entries[fmt.Sprint(e.Manager, e.Operation, e.Subresource)] = entries[i]
	}
	result.Object.SetManagedFields(nil)
	return result
}

// sameBothWays reports whether an apply takes the short cut, which must then make no difference.
func sameBothWays(t *testing.T, w Write) (short bool) {
	t.Helper()
	probe := w
	if probe.readLive() != nil {
		return false
	}
	if _, short = probe.reapplied(); short {
		long := w
		long.thorough = true
		if diff := cmp.Diff(outcomeOf(long), outcomeOf(w)); diff != "" {
			t.Fatalf("%s to %v (-long +short):\n%s", w.Patch, w.Live, diff)
		}
	}
	return short
}

func TestShortCutOnRecordedApplies(t *testing.T) {
	var taken int
	for _, c := range recorded.Cases[struct {
		Op, Manager string
		Force       bool
		Live        *unstructured.Unstructured
		Body        json.RawMessage
	}](t, "writes/writes") {
		opts := options.Set{Write: options.Write{Force: c.Force}}
		if c.Op == "apply" && sameBothWays(t, Write{Type: types.ApplyPatchType, Patch: c.Body, Live: c.Live, Manager: c.Manager, Options: opts}) {
			taken++
		}
	}
	if taken < 50 {
		t.Errorf("only %d applies took the short cut", taken)
	}
}

func TestShortCutOnEveryKind(t *testing.T) {
	var opts options.Set
	opts.Choose(feature.Of(feature.Newest))
	mutator, taken := mutate.For(t, opts.Features), 0
	apply := func(config any, live *unstructured.Unstructured, manager string) Write {
		body, err := json.Marshal(config)
		if err != nil {
			t.Fatal(err)
		}
		return Write{Type: types.ApplyPatchType, Patch: body, Live: live, Manager: manager, Options: opts}
	}
	// stored returns live if w is refused.
	stored := func(w Write) *unstructured.Unstructured {
		obj, _, err := w.Admit()
		if err != nil {
			return w.Live.(*unstructured.Unstructured)
		}
		live, _ := obj.Unstructured()
		return live
	}
	for _, kind := range kinds.All() {
		source := mutator.Source(kind, 1)
		for i := 0; source != nil && i < 12; i++ {
			config := source.Object()
			live := stored(apply(config, nil, "owner"))
			if i%2 == 0 {
				live = stored(apply(source.Changed(config, "update"), live, "other"))
			}
			for j := 0; live != nil && j < 8; j++ {
				if sameBothWays(t, apply(source.Changed(config, "update"), live, "owner")) {
					taken++
				}
			}
		}
	}
	if taken < 100 {
		t.Errorf("only %d applies took the short cut", taken)
	}
	t.Log(taken, "applies took the short cut")
}
