package openapi

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/kuberules/kuberules/fakecluster/internal/catalog"
	"github.com/kuberules/kuberules/fakecluster/internal/wire"
	"github.com/kuberules/kuberules/internal/release/mergeschema"
)

// schemas returns those of the resources' kinds and of all that they lead to, after adapt has changed each part.
func (s Source) schemas(resources []*catalog.Resource, adapt func(*spec.Schema)) map[string]*spec.Schema {
	typeNames := []string{mergeschema.ObjectMeta}
	for _, r := range resources {
		if r.Custom == nil {
			typeNames = append(typeNames, mergeschema.TypeName(r.Kind))
		}
	}
	builtIn := mergeschema.Of(s.Release, false).Definitions(typeNames...)
	documented := documenter{builtIn, map[string]bool{}}
	documented.add(mergeschema.ObjectMeta, reflect.TypeFor[metav1.ObjectMeta]())

	all := map[string]*spec.Schema{}
	for name, schema := range builtIn {
		all[publicName(name)] = schema
	}
	for _, r := range resources {
		name := publicName(mergeschema.TypeName(r.Kind))
		if r.Custom != nil {
			labels := strings.Split(r.Kind.Group, ".")
			slices.Reverse(labels)
			name = strings.Join(append(labels, r.Kind.Version, r.Kind.Kind), ".")
			all[name] = customSchema(r)
		} else {
			documented.add(mergeschema.TypeName(r.Kind), reflect.TypeOf(wire.GoType(r.Kind)))
		}
		all[name].AddExtension(kindExtension, []Object{kindValue(r.Kind)})
	}
	for _, schema := range all {
		mergeschema.Walk(schema, adapt)
	}
	return all
}

// publicName turns "core.v1.Pod" into the name that a server's documents have.
func publicName(typeName string) string {
	switch group, _, _ := strings.Cut(typeName, "."); group {
	case "meta":
		return "io.k8s.apimachinery.pkg.apis." + typeName
	case "apiextensions":
		return "io.k8s.apiextensions-apiserver.pkg.apis." + typeName
	case "apiregistration":
		return "io.k8s.kube-aggregator.pkg.apis." + typeName
	}
	return "io.k8s.api." + typeName
}

func customSchema(r *catalog.Resource) *spec.Schema {
	schema := new(spec.Schema)
	if validation := r.Custom.Schema; validation != nil {
		data, _ := json.Marshal(validation.OpenAPIV3Schema) // both types are the same part of OpenAPI
		_ = json.Unmarshal(data, schema)
	}
	mergeschema.AddMetadata(schema)
	return schema
}

func referredType(schema *spec.Schema) (typeName string, ok bool) {
	return strings.CutPrefix(schema.Ref.String(), mergeschema.RefPrefix)
}

// forV3 moves a reference into allOf, since version 3 ignores what stands beside one.
func forV3(schema *spec.Schema) {
	if typeName, ok := referredType(schema); ok {
		schema.Ref, schema.AllOf = spec.Ref{}, []spec.Schema{*spec.RefSchema(mergeschema.RefPrefix + publicName(typeName))}
	}
}

// forV2 leaves out what version 2 cannot say, so that a client refuses nothing that the server takes.
func forV2(schema *spec.Schema) {
	if typeName, ok := referredType(schema); ok {
		schema.Ref = spec.MustCreateRef("#/definitions/" + publicName(typeName))
	}
	schema.AllOf, schema.AnyOf, schema.OneOf, schema.Not = nil, nil, nil, nil
	schema.Required = slices.DeleteFunc(schema.Required, func(name string) bool {
		return schema.Properties[name].Default != nil || schema.Properties[name].Type == nil
	})
	if open, _ := schema.Extensions.GetBool("x-kubernetes-preserve-unknown-fields"); open || schema.Nullable {
		schema.Type, schema.Nullable, schema.Properties, schema.Items, schema.AdditionalProperties = nil, false, nil, nil, nil
	}
}
