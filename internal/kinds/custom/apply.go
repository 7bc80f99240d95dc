package custom

import (
	"k8s.io/apimachinery/pkg/util/managedfields"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/release/mergeschema"
)

// TypeConverter implements patching.Merger: an apply merges by the schema's list and map types.
func (v *Version) TypeConverter() (managedfields.TypeConverter, error) { return v.definition.types() }

func (d *Definition) newTypeConverter() (managedfields.TypeConverter, error) {
	types := mergeschema.Of(feature.Newest, false).Definitions(mergeschema.ObjectMeta)
	for _, v := range d.Versions {
		root := v.Structural().ToKubeOpenAPI()
		mergeschema.AddMetadata(root)
		root.AddExtension("x-kubernetes-group-version-kind", []any{map[string]any{"group": v.Kind.Group, "version": v.Name, "kind": v.Kind.Kind}})
		types[v.Name] = root
	}
	return managedfields.NewTypeConverter(types, d.Source.Spec.PreserveUnknownFields)
}
