package openapi

import (
	"reflect"
	"strings"

	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/kuberules/kuberules/internal/release/mergeschema"
)

// documenter gives schemas the descriptions that the linked k8s.io/api has, for kubectl explain.
type documenter struct {
	schemas map[string]*spec.Schema
	done    map[string]bool
}

// add describes a schema and those that it leads to. goType may be nil.
func (d documenter) add(typeName string, goType reflect.Type) {
	if goType == nil || d.done[typeName] {
		return
	}
	for goType.Kind() == reflect.Pointer || goType.Kind() == reflect.Slice || goType.Kind() == reflect.Map {
		goType = goType.Elem()
	}
	if goType.Kind() == reflect.Struct {
		d.done[typeName] = true
		d.schemas[typeName].Description = descriptionsOf(goType)[""]
		d.addFields(d.schemas[typeName], goType)
	}
}

func (d documenter) addFields(schema *spec.Schema, goType reflect.Type) {
	descriptions := descriptionsOf(goType)
	for i := range goType.NumField() {
		field := goType.Field(i)
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" && field.Anonymous && field.Type.Kind() == reflect.Struct {
			d.addFields(schema, field.Type)
		}
		property, ok := schema.Properties[name]
		if !ok {
			continue
		}
		property.Description = descriptions[name]
		schema.Properties[name] = property
		for part := &property; part != nil; part = mergeschema.ElementOf(part) {
			if typeName, ok := referredType(part); ok {
				d.add(typeName, field.Type)
			}
		}
	}
}

// descriptionsOf returns them by the fields' names in JSON, and that of the type under "".
func descriptionsOf(goType reflect.Type) map[string]string {
	if documented, ok := reflect.Zero(goType).Interface().(interface{ SwaggerDoc() map[string]string }); ok {
		return documented.SwaggerDoc()
	}
	return nil
}
