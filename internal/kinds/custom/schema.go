package custom

import (
	"errors"
	"maps"
	"slices"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/rules"
)

// compiled is the schema of a version, in the forms that the library takes.
type compiled struct {
	props      *apiextensions.JSONSchemaProps
	structural *structuralschema.Structural
	// err is set for a schema that no server takes today. The others are then those of any object.
	err error

	// rules is nil if there are none. Compiling them is most of the cost, so it waits for an
	// object that gets as far as that.
	rules func() *cel.Validator
	// checkers has a func() *valueCheckers for each release, as releases know different formats.
	checkers sync.Map
}

func (v *Version) compile() *compiled {
	s := new(compiled)
	if s.err = s.convert(v.Schema); s.err != nil {
		s.props = new(apiextensions.JSONSchemaProps)
		s.structural = &structuralschema.Structural{Extensions: structuralschema.Extensions{XPreserveUnknownFields: true}}
	}
	s.rules = sync.OnceValue(func() *cel.Validator { return cel.NewValidator(s.structural, true, celconfig.PerCallLimit) })
	return s
}

func (s *compiled) convert(source *apiextensionsv1.CustomResourceValidation) (err error) {
	if source == nil || source.OpenAPIV3Schema == nil {
		return errors.New("it has no schema")
	}
	s.props = new(apiextensions.JSONSchemaProps)
	if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(source.OpenAPIV3Schema, s.props, nil); err != nil {
		return err
	}
	if s.structural, err = structuralschema.NewStructural(s.props); err != nil {
		return err
	}
	if errs := structuralschema.ValidateStructural(field.NewPath("openAPIV3Schema"), s.structural); len(errs) > 0 {
		return errs[0]
	}
	return defaulting.PruneDefaults(s.structural)
}

// Err says why the schema cannot be used. That can only be so for a definition that was not judged.
func (v *Version) Err() error { return v.compiled().err }

// Structural returns the schema, which the caller must not change.
func (v *Version) Structural() *structuralschema.Structural { return v.compiled().structural }

// Prune implements [kinds.Schema]. It also drops the nulls that are not allowed, and reads
// the metadata of embedded objects.
func (v *Version) Prune(_ *feature.Set, obj *rules.Untyped) (unknown []string, err error) {
	s := v.Structural()
	if !v.definition.Source.Spec.PreserveUnknownFields {
		unknown = pruning.PruneWithOptions(obj.Content, s, true, structuralschema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})
		defaulting.PruneNonNullableNullsWithoutDefaults(obj.Content, s)
	}
	fault, inMetadata := objectmeta.CoerceWithOptions(nil, obj.Content, s, false, objectmeta.CoerceOptions{ReturnUnknownFieldPaths: true})
	if fault != nil {
		return nil, fault
	}
	slices.Sort(inMetadata)
	return append(unknown, inMetadata...), nil
}

func (v *Version) fillDefaults(obj *rules.Untyped) {
	if obj.Content == nil {
		obj.Content = map[string]any{}
	}
	defaulting.Default(obj.Content, v.Structural())
}

// fillOldDefaults leaves alone an object that was read from a server in another version than the
// stored one: a read fills in only the stored version's defaults.
func (v *Version) fillOldDefaults(_ *feature.Set, obj *rules.Untyped) {
	if v.Storage || obj.ResourceVersion == "" {
		v.fillDefaults(obj)
	}
}

// Fields implements [kinds.Schema].
func (v *Version) Fields(_ *feature.Set, path []string) []string {
	s := v.Structural()
	for _, step := range path {
		if s = schemaOfField(s, step); s == nil {
			return nil
		}
		for s.Items != nil {
			s = s.Items
		}
	}
	names := slices.Collect(maps.Keys(s.Properties))
	if len(path) == 0 || s.XEmbeddedResource {
		names = append(names, "apiVersion", "kind", "metadata")
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// schemaOfField returns the schema of a field of an object, or of an entry of a map, or nil.
func schemaOfField(s *structuralschema.Structural, name string) *structuralschema.Structural {
	if s == nil {
		return nil
	}
	if property, ok := s.Properties[name]; ok {
		return &property
	}
	if s.AdditionalProperties != nil {
		return s.AdditionalProperties.Structural
	}
	return nil
}
