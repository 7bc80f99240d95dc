package patching

import (
	"k8s.io/apimachinery/pkg/util/managedfields"

	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/options"
	"github.com/kuberules/kuberules/internal/release/mergeschema"
	"github.com/kuberules/kuberules/internal/release/served"
)

// Merger is the schema of an untyped kind that is not built in.
type Merger interface {
	// TypeConverter knows the fields of the kind in each of its versions.
	TypeConverter() (managedfields.TypeConverter, error)
	// NeedsWebhook is false if a conversion only changes the apiVersion.
	NeedsWebhook() bool
}

// TypeConverter says how an apply merges the unstructured objects of a kind, or of its subresource.
func TypeConverter(kind *kinds.Kind, subresource string, opts options.Set) (managedfields.TypeConverter, error) {
	w := &Write{Options: opts, kind: kind}
	if subresource == kinds.Scale {
		return w.scaleTypeConverter()
	}
	return w.typeConverter()
}

func (w *Write) typeConverter() (managedfields.TypeConverter, error) {
	if merger, ok := w.kind.Schema.(Merger); ok {
		return merger.TypeConverter()
	}
	return w.schema().TypeConverter(w.kind.GroupKind(), w.typeNames)
}

// typeNames returns the name of the kind's type in each apiVersion. It goes by the table of served
// resources and not by the caller's registry, since the converter is kept for all callers.
func (w *Write) typeNames() map[string]string {
	names := map[string]string{}
	for _, r := range served.All() {
		if r.Kind == w.kind.Kind && r.GroupVersion().Group == w.kind.Group {
			names[r.APIVersion] = mergeschema.TypeName(r.GroupVersion().WithKind(r.Kind))
		}
	}
	for _, apiVersion := range w.kind.APIVersions {
		names[apiVersion] = mergeschema.TypeName(w.kind.GroupVersionKind)
	}
	return names
}

func (w *Write) scaleTypeConverter() (managedfields.TypeConverter, error) {
	scale := ScaleKind()
	return w.schema().TypeConverter(scale.GroupKind(), func() map[string]string {
		return map[string]string{scale.GroupVersion().String(): mergeschema.TypeName(scale)}
	})
}

func (w *Write) schema() *mergeschema.Schema {
	return mergeschema.Of(w.Options.Features.Release(), !w.Options.Exact(w.kind))
}
