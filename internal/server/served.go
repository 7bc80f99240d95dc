package server

import (
	"path"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/release/served"
)

func servedTable() map[schema.GroupVersionResource][]served.Resource {
	table := map[schema.GroupVersionResource][]served.Resource{}
	for _, r := range served.All() {
		resource := r.GroupVersion().WithResource(r.Name)
		table[resource] = append(table[resource], r)
	}
	return table
}

// rowOf returns a built-in resource that the release serves by default, or nil.
func (s *Server) rowOf(resource schema.GroupVersionResource, subresource string) *served.Resource {
	resource.Resource = path.Join(resource.Resource, subresource)
	rows := s.tables.served[resource]
	for i := range rows {
		if r := &rows[i]; !r.Optional && r.Releases.Has(s.options.Settings.Features.Release()) {
			return r
		}
	}
	return nil
}

// Serves reports whether the release has a built-in resource by default.
func (s *Server) Serves(resource schema.GroupVersionResource) bool {
	return s.rowOf(resource, "") != nil
}

// serves reports whether the cluster has the call's resource, whose entry is kind, or a subresource of it.
func (c *call) serves(kind *kinds.Kind, subresource string) bool {
	return c.server.options.Bare || kind.Is(kinds.Custom) || c.server.rowOf(c.Resource, subresource) != nil
}

// takesVerb reports whether the release's discovery lists the call's verb, or does not have its resource.
func (c *call) takesVerb() bool {
	row := c.server.rowOf(c.Resource, c.Subresource)
	return row == nil || slices.Contains(row.Verbs, string(c.Verb))
}

func (c *call) warnOfDeprecation() {
	if c.kind == nil || c.server.options.Bare {
		return
	}
	warning := ""
	if d := c.catalog.defined[c.kind.GroupKind()]; d != nil {
		warning = d.Deprecations[c.version.Version]
	} else if c.settings.Features.On(c.storage.deprecatedIn) {
		warning = c.storage.deprecation
	}
	if warning != "" && !slices.Contains(c.response.WarningHeaders(), warning) {
		c.response.PluginWarnings = append(c.response.PluginWarnings, warning)
	}
}
