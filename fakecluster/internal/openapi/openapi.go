// Package openapi writes as much of a server's OpenAPI documents as kubectl and Helm read:
// the schema of each kind, and for each resource the operations that name its kind.
package openapi

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"

	openapiv2 "github.com/google/gnostic-models/openapiv2"
	"google.golang.org/protobuf/proto"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kuberules/kuberules/fakecluster/internal/catalog"
	"github.com/kuberules/kuberules/internal/release/feature"
)

// Source makes the documents of one catalog. Each call makes its document anew.
type Source struct {
	Catalog *catalog.Catalog
	Release feature.Release
}

// Object is a JSON object.
type Object = map[string]any

// PathOf returns the URL of a version of a group, without the first slash.
func PathOf(version schema.GroupVersion) string {
	if version.Group == "" {
		return "api/" + version.Version
	}
	return "apis/" + version.String()
}

// Index returns the list of the documents of version 3. Their URLs have no hash, so no client keeps one.
func (s Source) Index() Object {
	paths := Object{}
	for _, version := range s.Catalog.GroupVersions() {
		paths[PathOf(version)] = Object{"serverRelativeURL": "/openapi/v3/" + PathOf(version)}
	}
	return Object{"paths": paths}
}

// V3 returns the document of one version of a group.
func (s Source) V3(version schema.GroupVersion) Object {
	resources := s.Catalog.Resources(version)
	return Object{
		"openapi": "3.0.0", "info": s.info(), "paths": paths(resources, patchV3),
		"components": Object{"schemas": s.schemas(resources, forV3)},
	}
}

// V2 returns the one document of version 2.
func (s Source) V2() Object {
	var resources []*catalog.Resource
	for _, version := range s.Catalog.GroupVersions() {
		resources = append(resources, s.Catalog.Resources(version)...)
	}
	return Object{"swagger": "2.0", "info": s.info(), "paths": paths(resources, patchV2), "definitions": s.schemas(resources, forV2)}
}

// V2Protobuf returns [Source.V2] as client-go asks for it.
func (s Source) V2Protobuf() ([]byte, error) {
	data, err := json.Marshal(s.V2())
	if err != nil {
		return nil, err
	}
	document, err := openapiv2.ParseDocument(data)
	if err != nil {
		return nil, err
	}
	return proto.Marshal(document)
}

func (s Source) info() Object {
	return Object{"title": "Kubernetes", "version": fmt.Sprintf("v%v.0", s.Release)}
}

// paths tells kubectl which kind a URL has, that the server checks the fields, and which patches it takes.
func paths(resources []*catalog.Resource, describePatch func(patchTypes []types.PatchType) Object) Object {
	all := Object{}
	for _, r := range resources {
		operation := func(action string, more Object) Object {
			maps.Copy(more, Object{
				"x-kubernetes-action": action, kindExtension: kindValue(r.Kind),
				"responses": Object{"200": Object{"description": "OK"}},
			})
			return more
		}
		url := "/" + PathOf(r.Kind.GroupVersion())
		if r.Namespaced {
			url += "/namespaces/{namespace}"
		}
		if collection := path.Join(url, r.Name); slices.Contains(r.Verbs, "list") {
			all[collection] = Object{"get": operation("list", Object{})}
		} else {
			all[collection] = Object{"post": operation("post", Object{})}
		}
		if slices.Contains(r.Verbs, "patch") {
			patchTypes := []types.PatchType{types.JSONPatchType, types.MergePatchType, types.ApplyYAMLPatchType}
			if r.Custom == nil {
				patchTypes = append(patchTypes, types.StrategicMergePatchType)
			}
			all[path.Join(url, r.Name, "{name}")] = Object{"patch": operation("patch", describePatch(patchTypes))}
		}
	}
	return all
}

func patchV2(patchTypes []types.PatchType) Object {
	return Object{"consumes": patchTypes, "parameters": writeParameters("type", "string")}
}

func patchV3(patchTypes []types.PatchType) Object {
	content := Object{}
	for _, patchType := range patchTypes {
		content[string(patchType)] = Object{"schema": Object{"type": "object"}}
	}
	return Object{"requestBody": Object{"content": content}, "parameters": writeParameters("schema", Object{"type": "string"})}
}

func writeParameters(typeKey string, typeValue any) (parameters []Object) {
	for _, name := range []string{"dryRun", "fieldManager", "fieldValidation"} {
		parameters = append(parameters, Object{"name": name, "in": "query", typeKey: typeValue})
	}
	return parameters
}

const kindExtension = "x-kubernetes-group-version-kind"

func kindValue(kind schema.GroupVersionKind) Object {
	return Object{"group": kind.Group, "version": kind.Version, "kind": kind.Kind}
}
