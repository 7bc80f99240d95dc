package handler

import (
	"encoding/json"
	"fmt"
	"net/http"
	"runtime"
	"slices"
	"strconv"
	"strings"

	apidiscoveryv2 "k8s.io/api/apidiscovery/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	k8sruntime "k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"

	"github.com/kuberules/kuberules/fakecluster/internal/openapi"
	"github.com/kuberules/kuberules/fakecluster/internal/wire"
)

// servePath answers a request that is for no resource.
func (c *call) servePath() error {
	first, rest, _ := strings.Cut(strings.Trim(c.info.Path, "/"), "/")
	var serve func(rest string) error
	switch first {
	case "":
		serve = c.serveIndex
	case "api":
		serve = c.serveCoreGroup
	case "apis":
		serve = c.serveGroups
	case "healthz", "livez", "readyz":
		serve = func(check string) error { return c.serveHealth(first, check) }
	case "openapi":
		serve = c.serveOpenAPI
	case "version":
		serve = c.serveVersion
	default:
		return plainError(http.StatusNotFound)
	}
	if c.r.Method != http.MethodGet && c.r.Method != http.MethodHead {
		return plainError(http.StatusMethodNotAllowed)
	}
	return serve(rest)
}

func (c *call) serveIndex(string) error {
	paths := []string{"/api", "/apis", "/healthz", "/livez", "/openapi/v2", "/openapi/v3", "/readyz", "/version"}
	for _, version := range c.currentCatalog().GroupVersions() {
		paths = append(paths, "/"+openapi.PathOf(version))
	}
	slices.Sort(paths)
	return c.sendJSON(string(wire.JSON), metav1.RootPaths{Paths: paths})
}

func (c *call) serveHealth(route, check string) error {
	text := "ok"
	switch {
	case check != "" && check != "ping":
		return plainError(http.StatusNotFound)
	case check == "" && c.r.URL.Query().Has("verbose"):
		text = "[+]ping ok\n" + route + " check passed\n"
	}
	c.write(http.StatusOK, "text/plain; charset=utf-8", []byte(text))
	return nil
}

func (c *call) serveVersion(rest string) error {
	if rest != "" {
		return plainError(http.StatusNotFound)
	}
	settings := c.server.Settings()
	release := settings.Features.Release()
	return c.sendJSON(string(wire.JSON), version.Info{
		Major: "1", Minor: strconv.Itoa(int(release)), GitVersion: fmt.Sprintf("v%v.0", release),
		GoVersion: runtime.Version(), Compiler: runtime.Compiler, Platform: runtime.GOOS + "/" + runtime.GOARCH,
	})
}

func (c *call) serveCoreGroup(version string) error {
	switch {
	case version != "":
		return c.serveResourceList(schema.GroupVersion{Version: version})
	case c.wantsAggregated():
		return c.sendAggregated(true)
	}
	return c.sendDiscovery(&metav1.APIVersions{
		TypeMeta: metav1.TypeMeta{Kind: "APIVersions"}, Versions: []string{"v1"},
		ServerAddressByClientCIDRs: []metav1.ServerAddressByClientCIDR{{ClientCIDR: "0.0.0.0/0", ServerAddress: c.r.Host}},
	})
}

func (c *call) serveGroups(rest string) error {
	name, version, _ := strings.Cut(rest, "/")
	switch {
	case version != "":
		return c.serveResourceList(schema.GroupVersion{Group: name, Version: version})
	case name == "" && c.wantsAggregated():
		return c.sendAggregated(false)
	case name == "":
		return c.sendDiscovery(&metav1.APIGroupList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "APIGroupList"}, Groups: c.currentCatalog().Groups()})
	}
	for _, group := range c.currentCatalog().Groups() {
		if group.Name == name {
			group.TypeMeta = metav1.TypeMeta{APIVersion: "v1", Kind: "APIGroup"}
			return c.sendDiscovery(&group)
		}
	}
	return plainError(http.StatusNotFound)
}

func (c *call) serveResourceList(version schema.GroupVersion) error {
	list := c.currentCatalog().ResourceList(version)
	if list == nil {
		return plainError(http.StatusNotFound)
	}
	return c.sendDiscovery(list)
}

func (c *call) sendDiscovery(document k8sruntime.Object) error {
	if err := c.keepForms(func(f form) bool { return f.as.Empty() }); err != nil {
		return err
	}
	return c.send(http.StatusOK, func(f form) ([]byte, error) { return f.Value(document) })
}

// wantsAggregated reports whether the client prefers all of discovery in one document.
func (c *call) wantsAggregated() bool {
	aggregated := form{wire.JSON, apidiscoveryv2.SchemeGroupVersion.WithKind("APIGroupDiscoveryList")}
	best := slices.IndexFunc(c.accepted, func(f form) bool { return f == aggregated || f.as.Empty() })
	return best >= 0 && c.accepted[best] == aggregated
}

func (c *call) sendAggregated(core bool) error {
	return c.sendJSON("application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList", c.currentCatalog().Aggregated(core))
}

func (c *call) serveOpenAPI(rest string) error {
	const inProtobuf = "application/com.github.proto-openapi.spec.v2"
	settings := c.server.Settings()
	documents := openapi.Source{Catalog: c.currentCatalog(), Release: settings.Features.Release()}
	switch {
	case rest == "v3":
		return c.sendJSON(string(wire.JSON), documents.Index())
	case rest == "v2" && strings.Contains(c.r.Header.Get("Accept"), inProtobuf):
		body, err := documents.V2Protobuf()
		if err == nil {
			c.write(http.StatusOK, inProtobuf+".v1.0+protobuf", body)
		}
		return err
	case rest == "v2":
		return c.sendJSON(string(wire.JSON), documents.V2())
	}
	for _, version := range documents.Catalog.GroupVersions() {
		if rest == "v3/"+openapi.PathOf(version) {
			return c.sendJSON(string(wire.JSON), documents.V3(version))
		}
	}
	return plainError(http.StatusNotFound)
}

func (c *call) sendJSON(contentType string, value any) error {
	body, err := json.Marshal(value)
	if err == nil {
		c.write(http.StatusOK, contentType, body)
	}
	return err
}
