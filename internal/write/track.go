package write

import (
	"reflect"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/owners"
	"github.com/kuberules/kuberules/internal/quantity"
	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// track gives obj its defaults, which its sender comes to own too, and notes the new owners.
func (w *Write) track(obj kinds.Object) error {
	w.kind.Rules.Default(&w.Options.Features, obj.Typed)
	if entries, ok := w.trackStatus(obj); ok {
		w.entries = entries
		return nil
	}
	sent, err := w.split(obj)
	if err != nil {
		return err
	}
	if key := w.kind.Rules.Counter; key != "" && obj.Typed.GetAnnotations()[key] == "" {
		// The server reads a counter that is left out as 0, so the sender has changed it.
		_ = unstructured.SetNestedField(sent.Content, "0", "metadata", "annotations", key) // both holders are maps
	}
	if w.creates() {
		w.entries = w.resource().Create(sent, w.Manager)
		return nil
	}
	live, err := w.split(w.old)
	if err == nil {
		w.entries = w.resource().Update(live, sent, w.Manager)
	}
	return err
}

// trackStatus takes the short cut for a write to the status that leaves the metadata as it is.
func (w *Write) trackStatus(obj kinds.Object) (_ owners.Entries, ok bool) {
	if w.thorough || w.operation() != request.UpdateStatus || len(obj.Newer)+len(w.old.Newer) > 0 || w.kind.Rules.Counter != "" {
		return nil, false
	}
	sent, stored := *meta.Of(obj.Typed), *meta.Of(w.old.Typed)
	sent.ManagedFields, stored.ManagedFields = nil, nil
	if !quantity.DeepEqual(&sent, &stored) {
		return nil, false
	}
	return w.resource().UpdateStatus(w.old.Typed.GetManagedFields(), statusOf(w.old), statusOf(obj), w.Manager)
}

func statusOf(obj kinds.Object) map[string]any {
	status := reflect.ValueOf(obj.Typed).Elem().FieldByName("Status").Addr().Interface()
	content, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(status) // no status holds raw JSON
	return content
}
