package custom

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
)

// Incompatibility is a change to a definition that may break an object or a client.
type Incompatibility struct {
	// Field is the path in the new definition.
	Field, Message string
}

// Incompatibilities lists what d no longer takes of all that before took. Whether a new CEL
// rule, or a new anyOf and its like, refuses anything can only be told from the objects.
func (d *Definition) Incompatibilities(before *Definition) []Incompatibility {
	var c comparison
	versions := field.NewPath("spec", "versions")
	for _, old := range before.Versions {
		i := slices.IndexFunc(d.Source.Spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool { return v.Name == old.Name })
		v := d.Version(old.Name)
		switch c.version = old.Name; {
		case !old.Served:
		case v == nil:
			c.add(versions, "", "is gone, and its clients and manifests are refused")
		case !v.Served:
			c.add(versions.Index(i).Child("served"), "", "is no longer served, and its clients and manifests are refused")
		default:
			c.subresources(versions.Index(i).Child("subresources"), old, v)
			if old.Err() == nil {
				c.values(versions.Index(i).Child("schema", "openAPIV3Schema"), "", old.Structural(), v.Structural())
			}
		}
	}
	return c.found
}

type comparison struct {
	version string
	found   []Incompatibility
}

// add reports the keyword at p. value is the path in an object of what that describes.
func (c *comparison) add(p *field.Path, value, format string, args ...any) {
	subject := "the version " + c.version
	if value != "" {
		subject = fmt.Sprintf("in %s, %s", c.version, value[1:])
	}
	c.found = append(c.found, Incompatibility{p.String(), subject + " " + fmt.Sprintf(format, args...)})
}

func (c *comparison) subresources(p *field.Path, old, v *Version) {
	if old.Kind.Rules.Status != nil && v.Kind.Rules.Status == nil {
		c.add(p.Child("status"), "", "loses the status subresource, and writes to that are refused")
	}
	if old.Kind.Rules.Scale != nil && v.Kind.Rules.Scale == nil {
		c.add(p.Child("scale"), "", "loses the scale subresource, and writes to that are refused")
	}
}

func (c *comparison) values(p *field.Path, value string, old, s *structuralschema.Structural) {
	if old == nil || s == nil {
		return
	}
	if was, is := typeOf(old), typeOf(s); !takesType(is, was) {
		c.add(p.Child("type"), value, "changes its type from %s to %s", was, is)
		return
	}
	if old.Nullable && !s.Nullable {
		c.add(p.Child("nullable"), value, "can no longer be null")
	}
	if old.XPreserveUnknownFields && !s.XPreserveUnknownFields && s.AdditionalProperties == nil && s.Type == "object" {
		c.add(p.Child("x-kubernetes-preserve-unknown-fields"), value, "no longer keeps unknown fields, and objects lose them")
	}
	c.uniqueness(p, value, old, s)
	c.bounds(p, value, limitsOf(old), limitsOf(s))
	c.choices(p, value, limitsOf(old), limitsOf(s))
	c.fields(p, value, old, s)
	c.values(p.Child("items"), value+"[*]", old.Items, s.Items)
}

func limitsOf(s *structuralschema.Structural) *structuralschema.ValueValidation {
	return cmp.Or(s.ValueValidation, new(structuralschema.ValueValidation))
}

const anyType, intOrString = "any", "integer or string"

func typeOf(s *structuralschema.Structural) string {
	if s.XIntOrString {
		return intOrString
	}
	return cmp.Or(s.Type, anyType)
}

// takesType reports whether all values of the type was are of the type is.
func takesType(is, was string) bool {
	return is == was || is == anyType || is == "number" && was == "integer" || is == intOrString && (was == "integer" || was == "string")
}

func (c *comparison) fields(p *field.Path, value string, old, s *structuralschema.Structural) {
	for _, name := range slices.Sorted(maps.Keys(old.Properties)) {
		isImplied := (value == "" || s.XEmbeddedResource) && slices.Contains([]string{"apiVersion", "kind", "metadata"}, name)
		at, kept := p.Child("properties").Key(name), schemaOfField(s, name)
		if kept == nil && !s.XPreserveUnknownFields && s.AdditionalProperties == nil && !isImplied {
			c.add(at, value+"."+name, "is removed, and objects lose it")
		}
		c.values(at, value+"."+name, schemaOfField(old, name), kept)
	}
	for _, name := range sets.List(sets.New(limitsOf(s).Required...).Delete(limitsOf(old).Required...)) {
		if was := schemaOfField(old, name); s.Properties[name].Default.Object == nil && (was == nil || was.Default.Object == nil) {
			c.add(p.Child("required").Index(slices.Index(limitsOf(s).Required, name)), value+"."+name, "is now required, and has no default")
		}
	}
	switch entries := p.Child("additionalProperties"); {
	case old.AdditionalProperties == nil:
	case s.AdditionalProperties != nil:
		c.values(entries, value+"[*]", old.AdditionalProperties.Structural, s.AdditionalProperties.Structural)
	case !s.XPreserveUnknownFields:
		c.add(entries, value, "is no longer a map, and objects lose its entries")
	}
}

func (c *comparison) uniqueness(p *field.Path, value string, old, s *structuralschema.Structural) {
	was, is := ptr.Deref(old.XListType, "atomic"), ptr.Deref(s.XListType, "atomic")
	switch {
	case is != was && is != "atomic":
		c.add(p.Child("x-kubernetes-list-type"), value, "becomes a list of the type %s, which refuses repeats", is)
	case is == "map" && !sets.New(s.XListMapKeys...).HasAll(old.XListMapKeys...):
		c.add(p.Child("x-kubernetes-list-map-keys"), value, "must now be unique by %q, and not by %q", s.XListMapKeys, old.XListMapKeys)
	}
}

func (c *comparison) bounds(p *field.Path, value string, old, s *structuralschema.ValueValidation) {
	const lower, upper = +1, -1 // the way in which a bound gets tighter
	for _, b := range []struct {
		name    string
		tighter int
		was, is *float64
		// turnsExclusive is set if the bound itself is no longer allowed.
		turnsExclusive bool
	}{
		{"minimum", lower, old.Minimum, s.Minimum, s.ExclusiveMinimum && !old.ExclusiveMinimum},
		{"maximum", upper, old.Maximum, s.Maximum, s.ExclusiveMaximum && !old.ExclusiveMaximum},
		{"minLength", lower, orZero(old.MinLength), orZero(s.MinLength), false},
		{"maxLength", upper, asFloat(old.MaxLength), asFloat(s.MaxLength), false},
		{"minItems", lower, orZero(old.MinItems), orZero(s.MinItems), false},
		{"maxItems", upper, asFloat(old.MaxItems), asFloat(s.MaxItems), false},
		{"minProperties", lower, orZero(old.MinProperties), orZero(s.MinProperties), false},
		{"maxProperties", upper, asFloat(old.MaxProperties), asFloat(s.MaxProperties), false},
	} {
		switch {
		case b.is == nil:
		case b.was == nil:
			c.add(p.Child(b.name), value, "gets a %s of %.15g", b.name, *b.is)
		case cmp.Compare(*b.is, *b.was) == b.tighter:
			c.add(p.Child(b.name), value, "has a %s of %.15g, and no longer of %.15g", b.name, *b.is, *b.was)
		case *b.is == *b.was && b.turnsExclusive:
			c.add(p.Child(b.name), value, "can no longer be %.15g, as the %s becomes exclusive", *b.is, b.name)
		}
	}
}

func asFloat(n *int64) *float64 {
	if n == nil {
		return nil
	}
	return ptr.To(float64(*n))
}

// orZero reads the lower bound of a length, which is 0 if it is not set.
func orZero(n *int64) *float64 { return ptr.To(float64(ptr.Deref(n, 0))) }

func (c *comparison) choices(p *field.Path, value string, old, s *structuralschema.ValueValidation) {
	switch lost := enumOf(old).Difference(enumOf(s)); {
	case len(s.Enum) == 0:
	case len(old.Enum) == 0:
		c.add(p.Child("enum"), value, "can now only be one of %s", sets.List(enumOf(s)))
	case len(lost) > 0:
		c.add(p.Child("enum"), value, "can no longer be %s", sets.List(lost))
	}
	if s.Pattern != "" && s.Pattern != old.Pattern {
		c.add(p.Child("pattern"), value, "must now match %q", s.Pattern)
	}
	if s.MultipleOf != nil && !reflect.DeepEqual(s.MultipleOf, old.MultipleOf) {
		c.add(p.Child("multipleOf"), value, "must now be a multiple of %.15g", *s.MultipleOf)
	}
}

func enumOf(s *structuralschema.ValueValidation) sets.Set[string] {
	values := sets.New[string]()
	for _, choice := range s.Enum {
		text, _ := json.Marshal(choice.Object) // it came from JSON
		values.Insert(string(text))
	}
	return values
}
