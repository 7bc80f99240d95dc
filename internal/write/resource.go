package write

import (
	"maps"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/mergeschema"
	"github.com/kuberules/kuberules/internal/options"
	"github.com/kuberules/kuberules/internal/owners"
	"github.com/kuberules/kuberules/internal/request"
)

// resource describes the object, or its status, to package owners.
func (w *Write) resource() *owners.Resource {
	r := &owners.Resource{
		Schema:      w.schema(),
		Kind:        w.version,
		Subresource: w.Options.Write.Subresource,
		Versions:    versions{w.kind, &w.Options},
		Empty: func() map[string]any {
			empty, _ := w.split(kinds.Object{Kind: w.kind, Typed: w.kind.New()}) // a zero value is JSON
			return empty.Content
		},
	}
	switch status := w.kind.Rules.Status; {
	case status == nil:
	case r.Subresource != options.Status:
		r.Ignored = []string{"status"}
	case status.KeepsMetadata:
		r.Ignored = []string{"spec", "metadata"}
	default:
		r.Ignored = append([]string{"spec"}, w.kind.KeptByStatus...)
	}
	return r
}

func (w *Write) schema() *mergeschema.Schema {
	return mergeschema.Of(w.Options.Features.Release(), !w.kind.Exact(&w.Options))
}

// split returns obj as JSON values of its own, in the request's version.
func (w *Write) split(obj kinds.Object) (owners.Object, error) {
	entries := obj.Typed.GetManagedFields()
	obj.Typed.SetManagedFields(nil)
	defer obj.Typed.SetManagedFields(entries)
	whole, err := obj.Unstructured()
	if err != nil {
		return owners.Object{}, request.BadRequest("the object is not JSON: %v", err)
	}
	whole.SetGroupVersionKind(w.version)
	return owners.Object{Content: whole.Object, Entries: entries}, nil
}

// versions are those in which a release serves a kind.
type versions struct {
	kind *kinds.Kind
	opts *options.Set
}

func (v versions) entry(apiVersion string) *kinds.Kind {
	return kinds.Named(metav1.TypeMeta{APIVersion: apiVersion, Kind: v.kind.Kind})
}

func (v versions) TypeName(apiVersion string) (string, bool) {
	kind := v.entry(apiVersion)
	if kind == nil {
		return "", false
	}
	return mergeschema.TypeName(kind.GroupVersionKind), !v.opts.Chosen || v.opts.Features.On(kind.Serving(apiVersion))
}

func (v versions) Convert(content map[string]any, apiVersion string) map[string]any {
	converted := unstructured.Unstructured{Object: maps.Clone(content)}
	converted.SetAPIVersion(apiVersion)
	return converted.Object
}
