package mergeschema

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/kuberules/kuberules/internal/value/lists"
)

// RefPrefix is what a reference in [Schema.Definitions] has before the name of a type.
const RefPrefix = "#/components/schemas/"

// ObjectMeta is the name of the type of every object's metadata.
const ObjectMeta = "meta.v1.ObjectMeta"

// Definitions returns the OpenAPI schemas of these types and of all that they lead to, by
// name. They are the caller's own.
func (s *Schema) Definitions(typeNames ...string) map[string]*spec.Schema {
	d := definitions{s, map[string]*spec.Schema{}}
	for _, name := range typeNames {
		d.define(name)
	}
	return d.defined
}

// TypeConverter returns what a field manager needs for one kind. typeNames returns the name
// of its type in each apiVersion, and is called only the first time.
func (s *Schema) TypeConverter(kind schema.GroupKind, typeNames func() map[string]string) (managedfields.TypeConverter, error) {
	if known, ok := s.converters.Load(kind); ok {
		return known.(managedfields.TypeConverter), nil
	}
	d, kindsOf := definitions{s, map[string]*spec.Schema{}}, map[string][]any{}
	for apiVersion, name := range typeNames() {
		version := schema.FromAPIVersionAndKind(apiVersion, kind.Kind)
		kindsOf[name] = append(kindsOf[name], map[string]any{"group": version.Group, "version": version.Version, "kind": version.Kind})
	}
	for name, kinds := range kindsOf {
		d.define(name)
		d.defined[name].AddExtension("x-kubernetes-group-version-kind", kinds)
	}
	converter, err := managedfields.NewTypeConverter(d.defined, false)
	if err == nil {
		s.converters.Store(kind, converter)
	}
	return converter, err
}

type definitions struct {
	schema  *Schema
	defined map[string]*spec.Schema
}

func (d definitions) define(typeName string) {
	if d.defined[typeName] != nil {
		return
	}
	holder := new(spec.Schema).Typed("object", "")
	d.defined[typeName] = holder
	if self, ok := d.schema.Field(typeName, ""); ok {
		holder.AddExtension("x-kubernetes-map-type", self.Apply)
	}
	for _, f := range d.schema.Fields(typeName) {
		holder.SetProperty(f.Name, *d.property(f))
	}
}

func (d definitions) property(f Field) *spec.Schema {
	p := d.shape(f.Shape)
	_ = json.Unmarshal([]byte(cmp.Or(f.Default, "null")), &p.Default) // the generator has marshalled it
	switch keys, hasKeys := strings.CutPrefix(f.Apply, "by "); {
	case hasKeys:
		p.AddExtension("x-kubernetes-list-type", "map")
		p.AddExtension("x-kubernetes-list-map-keys", lists.Map(strings.Split(keys, ","), func(key string) any { return key }))
	case p.Items != nil:
		p.AddExtension("x-kubernetes-list-type", cmp.Or(f.Apply, "atomic"))
	case f.Apply != "":
		p.AddExtension("x-kubernetes-map-type", f.Apply)
	}
	if f.Strategy != "" {
		p.AddExtension("x-kubernetes-patch-strategy", f.Strategy)
	}
	if f.MergeKey != "" {
		p.AddExtension("x-kubernetes-patch-merge-key", f.MergeKey)
	}
	return p
}

func (d definitions) shape(shape string) *spec.Schema {
	if element, ok := strings.CutPrefix(shape, "[]"); ok {
		return spec.ArrayProperty(d.shape(element))
	}
	if element, ok := strings.CutPrefix(shape, "{}"); ok {
		return spec.MapProperty(d.shape(element))
	}
	leaf, isLeaf := Leaves()[shape]
	if !isLeaf {
		d.define(shape)
		return spec.RefSchema(RefPrefix + shape)
	}
	p := new(spec.Schema)
	if leaf.Type != "" {
		p.Typed(leaf.Type, leaf.Format)
	}
	if leaf.Atomic {
		p.AddExtension("x-kubernetes-map-type", "atomic")
	}
	return p
}
