package discovery

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/value/names"
	"github.com/kuberules/kuberules/internal/value/quantity"
)

func defaultSlice(_ *feature.Set, slice *discoveryv1.EndpointSlice) {
	for i := range slice.Ports {
		rules.FillPointer(&slice.Ports[i].Name, "")
		rules.FillPointer(&slice.Ports[i].Protocol, corev1.ProtocolTCP)
	}
}

// sliceChanged counts a change even to a field that prepareSlice then drops.
func sliceChanged(slice, old *discoveryv1.EndpointSlice) bool {
	return !maps.Equal(slice.Labels, old.Labels) || !quantity.DeepEqual(slice.Endpoints, old.Endpoints)
}

func prepareSlice(c *report.Collector, slice, old *discoveryv1.EndpointSlice) {
	var before []discoveryv1.Endpoint
	if old != nil {
		before = old.Endpoints
	}
	dropGatedHints(c, slice.Endpoints, before)
	dropTopology(slice.Endpoints, before)
}

func dropGatedHints(c *report.Collector, endpoints, old []discoveryv1.Endpoint) {
	hinted := func(e discoveryv1.Endpoint) bool { return e.Hints != nil }
	forNodes := func(e discoveryv1.Endpoint) bool { return hinted(e) && len(e.Hints.ForNodes) > 0 }
	dropAll := !c.On(feature.TopologyAwareHints) && !slices.ContainsFunc(old, hinted)
	dropNodes := !c.On(feature.PreferSameTrafficDistribution) && !slices.ContainsFunc(old, forNodes)
	for i := range endpoints {
		switch endpoint, p := &endpoints[i], report.Root("endpoints").Index(i).Child("hints"); {
		case dropAll && hinted(*endpoint):
			endpoint.Hints = nil
			c.WarnDropped(p, feature.TopologyAwareHints)
		case dropNodes && forNodes(*endpoint):
			endpoint.Hints.ForNodes = nil
			c.WarnDropped(p.Child("forNodes"), feature.PreferSameTrafficDistribution)
		}
	}
}

// dropTopology clears deprecatedTopology, which v1 cannot write, unless an update leaves
// all endpoints alone. A node that the old slice named there moves to nodeName.
func dropTopology(endpoints, old []discoveryv1.Endpoint) {
	hasTopology := func(e discoveryv1.Endpoint) bool { return e.DeprecatedTopology != nil }
	if !slices.ContainsFunc(endpoints, hasTopology) || quantity.DeepEqual(endpoints, old) {
		return
	}
	oldNodes := map[string]bool{}
	for _, endpoint := range old {
		oldNodes[endpoint.DeprecatedTopology[corev1.LabelHostname]] = true
	}
	for i := range endpoints {
		if node := endpoints[i].DeprecatedTopology[corev1.LabelHostname]; oldNodes[node] && names.IsDNSSubdomain(node) {
			rules.FillPointer(&endpoints[i].NodeName, node)
		}
		endpoints[i].DeprecatedTopology = nil
	}
}

func storeSlice(_ *report.Collector, slice, _ *discoveryv1.EndpointSlice) {
	rules.NilIfEmpty(slice, &slice.Endpoints)
	rules.NilIfEmpty(slice, &slice.Ports)
	for i := range slice.Endpoints {
		rules.NilIfEmpty(slice, &slice.Endpoints[i].Addresses)
	}
}
