package discovery

import (
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
	"github.com/kuberules/kuberules/internal/value/ipaddr"
	"github.com/kuberules/kuberules/internal/value/lists"
	"github.com/kuberules/kuberules/internal/value/quantity"
)

const (
	maxEndpoints = 1000
	maxAddresses = 100
	maxPorts     = 20000
	maxHints     = 8
)

// EndpointSlice returns the rules of that kind.
func EndpointSlice() rules.Kind[*discoveryv1.EndpointSlice] {
	return rules.Kind[*discoveryv1.EndpointSlice]{
		Meta: meta.Kind{Namespaced: true, Generations: true}.Always,
		Write: rules.Write[*discoveryv1.EndpointSlice]{
			Default:       defaultSlice,
			NewGeneration: sliceChanged,
			Prepare:       prepareSlice,
			Validate:      validateSlice,
			Warn:          warnSlice,
			Store:         storeSlice,
		},
		Diff: rules.Diff[*discoveryv1.EndpointSlice]{
			Inherit: func(desired, live *discoveryv1.EndpointSlice) {
				meta.Inherit(&desired.Annotations, live.Annotations, corev1.EndpointsLastChangeTriggerTime)
			},
		},
	}
}

func validateSlice(c *report.Collector, slice, old *discoveryv1.EndpointSlice) {
	p := report.Root("addressType")
	report.RequiredOneOf(c, p, slice.AddressType, discoveryv1.AddressTypeIPv4, discoveryv1.AddressTypeIPv6, discoveryv1.AddressTypeFQDN)
	if old != nil {
		rules.Immutable(c, p, slice.AddressType, old.AddressType)
	}

	before := len(c.Errors)
	checkEndpoints(c, report.Root("endpoints"), slice)
	// Endpoints are not validated in an update that does not change them.
	if len(c.Errors) > before && old != nil && c.On(feature.KeptEndpoints) && quantity.DeepEqual(slice.Endpoints, old.Endpoints) {
		c.Errors = c.Errors[:before]
	}

	if rules.AtMost(c, report.Root("ports"), len(slice.Ports), maxPorts) {
		checkPorts(c, report.Root("ports"), slice.Ports)
	}
}

func checkEndpoints(c *report.Collector, p *report.Path, slice *discoveryv1.EndpointSlice) {
	fits := rules.AtMost(c, p, len(slice.Endpoints), maxEndpoints)
	for i := range slice.Endpoints {
		endpoint, p := &slice.Endpoints[i], p.Index(i)
		if fits || rules.DeclarativeValidation(c) {
			if len(endpoint.Addresses) == 0 {
				c.Required(p.Child("addresses"), "give an address, or remove the endpoint")
			}
			rules.AtMost(c, p.Child("addresses"), len(endpoint.Addresses), maxAddresses)
		}
		if fits {
			checkEndpoint(c, p, endpoint, slice.AddressType)
		}
	}
}

func checkEndpoint(c *report.Collector, p *report.Path, endpoint *discoveryv1.Endpoint, addressType discoveryv1.AddressType) {
	for i, address := range endpoint.Addresses {
		switch addressType {
		case discoveryv1.AddressTypeIPv4, discoveryv1.AddressTypeIPv6:
			checkIP(c, p.Child("addresses"), i, address, addressType)
		case discoveryv1.AddressTypeFQDN:
			checkDomain(c, p.Child("addresses").Index(i), address)
		}
	}
	if endpoint.Hostname != nil {
		c.DNSLabel(p.Child("hostname"), *endpoint.Hostname)
	}
	if endpoint.NodeName != nil {
		c.DNSSubdomain(p.Child("nodeName"), *endpoint.NodeName)
	}
	if endpoint.Hints != nil {
		checkHints(c, p.Child("hints"), endpoint.Hints)
	}
}

func checkIP(c *report.Collector, list *report.Path, i int, address string, addressType discoveryv1.AddressType) {
	const otherFamily = "the slice is for %s addresses: move this one to another"
	ip, ok := c.RoutableIP(list.Index(i), address, nil)
	wantsIPv4 := addressType == discoveryv1.AddressTypeIPv4
	switch {
	case !ok:
	case !c.On(feature.CanonicalSliceAddresses):
		if ip.Is4() != wantsIPv4 {
			c.Invalid(list.Index(i), address, otherFamily, addressType)
		}
	case !wantsIPv4 && !ipaddr.IsCanonical(address):
		c.Invalid(list.Index(i), address, "a slice of IPv6 addresses takes only canonical ones: write %q", ip)
	case ip.Is4() != wantsIPv4 && (!c.On(feature.StrictIPCIDRValidation) || !ipaddr.IsAmbiguous(address)):
		c.Invalid(list.OddIndex(report.NoIndex, i), address, otherFamily, addressType)
	}
}

func checkDomain(c *report.Collector, p *report.Path, address string) {
	if c.Present(p, address, "a domain name") && len(validation.IsFullyQualifiedDomainName(nil, address)) > 0 {
		c.Invalid(p, address, `use a domain name of at least two labels in lower case, such as "db.example.com"`)
	}
}

func checkHints(c *report.Collector, p *report.Path, hints *discoveryv1.EndpointHints) {
	if !rules.AtMost(c, p.Child("forZones"), len(hints.ForZones), maxHints) {
		return
	}
	var zones, nodes lists.Seen[string]
	for i, zone := range hints.ForZones {
		p := p.Child("forZones").Index(i).Child("name")
		c.LabelValue(p, zone.Name)
		if zones.Again(zone.Name) {
			c.Duplicate(p, zone.Name, "list each zone once")
		}
	}
	if !rules.AtMost(c, p.Child("forNodes"), len(hints.ForNodes), maxHints) {
		return
	}
	for i, node := range hints.ForNodes {
		p := p.Child("forNodes").Index(i).Child("name")
		c.DNSSubdomain(p, node.Name)
		if nodes.Again(node.Name) {
			c.Duplicate(p, node.Name, "list each node once")
		}
	}
}

// checkPorts lets any number pass, as the server does.
func checkPorts(c *report.Collector, p *report.Path, ports []discoveryv1.EndpointPort) {
	var names lists.Seen[string]
	for i, port := range ports {
		p := p.Index(i)
		if *port.Name != "" {
			c.DNSLabel(p.Child("name"), *port.Name)
		}
		if names.Again(*port.Name) {
			c.Duplicate(p.Child("name"), *port.Name, "give each port a name of its own")
		}
		c.Protocol(p.Child("protocol"), *port.Protocol)
		if port.AppProtocol != nil {
			c.QualifiedName(p.Child("appProtocol"), *port.AppProtocol)
		}
	}
}

func warnSlice(c *report.Collector, slice, old *discoveryv1.EndpointSlice) {
	if slice.AddressType == discoveryv1.AddressTypeFQDN && old == nil {
		c.Warn(report.DeprecatedValue, report.Root("addressType").ReportedAt(report.Root("spec").Child("addressType")),
			"FQDN is deprecated, and no proxy reads such a slice: list IP addresses, or use a Service of type ExternalName")
	}
	// The server trusts its own controllers to spell addresses well.
	switch slice.Labels[discoveryv1.LabelManagedBy] {
	case "endpointslice-controller.k8s.io", "endpointslicemirroring-controller.k8s.io":
		return
	}
	for i := range slice.Endpoints {
		for j, address := range slice.Endpoints[i].Addresses {
			c.WarnIPSpelling(report.Root("endpoints").Index(i).Child("addresses").Index(j), address)
		}
	}
}
