package patching

import (
	"maps"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/request"
)

// convert returns content, which may be only a part of an object, in another version.
func (w *Write) convert(content map[string]any, apiVersion string) map[string]any {
	result := &unstructured.Unstructured{Object: maps.Clone(content)}
	if merger, ok := w.kind.Schema.(Merger); ok && !merger.NeedsWebhook() {
		result.SetAPIVersion(apiVersion) // with no pruning, which would take a field that a merge has left null
		return result.Object
	}
	// What does not decode is refused once it is merged.
	obj, err := w.decodeContent(result)
	if to := w.Options.Kinds.Named(metav1.TypeMeta{APIVersion: apiVersion, Kind: w.kind.Kind}); err == nil && obj.Kind != to {
		if obj, err = obj.In(to, &w.Options.Features); err == nil {
			result, _ = obj.Unstructured()
		}
	}
	result.SetAPIVersion(apiVersion)
	return result.Object
}

func (w *Write) decodeContent(content *unstructured.Unstructured) (kinds.Object, error) {
	if w.kind.Is(kinds.Custom) {
		return w.unpruned(content.Object)
	}
	return request.Copy(content, &w.Options)
}
