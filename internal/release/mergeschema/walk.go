package mergeschema

import "k8s.io/kube-openapi/pkg/validation/spec"

// Walk visits the schemas of fields, elements and map values, and last schema itself. visit may change them.
func Walk(schema *spec.Schema, visit func(*spec.Schema)) {
	for name, property := range schema.Properties {
		Walk(&property, visit)
		schema.Properties[name] = property
	}
	if element := ElementOf(schema); element != nil {
		Walk(element, visit)
	}
	visit(schema)
}

// ElementOf returns the schema of the elements of a list or the values of a map, or nil.
func ElementOf(schema *spec.Schema) *spec.Schema {
	switch {
	case schema.Items != nil:
		return schema.Items.Schema
	case schema.AdditionalProperties != nil:
		return schema.AdditionalProperties.Schema
	}
	return nil
}

// AddMetadata adds apiVersion, kind and metadata to the schema of a custom resource, and to
// those of the objects embedded in it. A definition need not list them.
func AddMetadata(root *spec.Schema) {
	Walk(root, func(s *spec.Schema) {
		if embedded, _ := s.Extensions.GetBool("x-kubernetes-embedded-resource"); embedded || s == root {
			s.SetProperty("apiVersion", *spec.StringProperty()).SetProperty("kind", *spec.StringProperty())
			s.SetProperty("metadata", *spec.RefSchema(RefPrefix + ObjectMeta))
		}
	})
}
