package core

import (
	"github.com/kuberules/kuberules/endpoints"
	"github.com/kuberules/kuberules/internal/feature"
	"github.com/kuberules/kuberules/internal/ipaddr"
	"github.com/kuberules/kuberules/internal/quantity"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// Endpoints returns the rules of that kind.
func Endpoints() rules.Kind[*endpoints.Endpoints] {
	return rules.Kind[*endpoints.Endpoints]{
		Meta:     meta.Kind{Namespaced: true}.Always,
		AsSent:   true,
		Default:  DefaultEndpoints,
		Validate: validateEndpoints,
		Warn:     warnEndpoints,
		Breaches: endpointsBreaches,
		Derived:  fromEndpointsController,
		Inherit:  inheritEndpoints,
		Compare:  compareEndpoints,
	}
}

// DefaultEndpoints sets the protocol of each port that has none.
func DefaultEndpoints(_ *feature.Set, e *endpoints.Endpoints) {
	for _, subset := range e.Subsets {
		for i := range subset.Ports {
			rules.Fill(&subset.Ports[i].Protocol, endpoints.DefaultProtocol)
		}
	}
}

// validateEndpoints does not hold subsets against an update that leaves them alone.
func validateEndpoints(c *report.Collector, e, old *endpoints.Endpoints) {
	before := len(c.Errors)
	checkSubsets(c, e.Subsets)
	if len(c.Errors) > before && old != nil && sameSubsets(e, old) {
		c.Errors = c.Errors[:before]
	}
}

func sameSubsets(a, b *endpoints.Endpoints) bool {
	a, b = a.DeepCopy(), b.DeepCopy()
	DefaultEndpoints(nil, a)
	DefaultEndpoints(nil, b)
	return quantity.DeepEqual(a.Subsets, b.Subsets)
}

func checkSubsets(c *report.Collector, subsets []endpoints.Subset) {
	for i := range subsets {
		subset, p := &subsets[i], report.Root("subsets").Index(i)
		if len(subset.Addresses)+len(subset.NotReadyAddresses) == 0 {
			c.Required(p, "give addresses or notReadyAddresses, or remove the subset")
		}
		subsetAddresses(c, p.Child("addresses"), subset.Addresses)
		subsetAddresses(c, p.Child("notReadyAddresses"), subset.NotReadyAddresses)
		for j := range subset.Ports {
			subsetPort(c, p.Child("ports").Index(j), &subset.Ports[j], len(subset.Ports) > 1)
		}
	}
}

func subsetAddresses(c *report.Collector, p *report.Path, addresses []endpoints.Address) {
	for i := range addresses {
		address, p := &addresses[i], p.Index(i)
		if ip, ok := c.IP(p.Child("ip"), address.IP); ok {
			if kind := ipaddr.Unreachable(ip); kind != "" {
				c.Invalid(p.Child("ip"), address.IP, "other hosts cannot reach %s address: use a routable one", kind)
			}
		}
		if address.Hostname != "" {
			c.DNSLabel(p.Child("hostname"), address.Hostname)
		}
		if address.NodeName != nil {
			c.DNSSubdomain(p.Child("nodeName"), *address.NodeName)
		}
	}
}

func subsetPort(c *report.Collector, p *report.Path, port *endpoints.Port, oneOfSeveral bool) {
	if port.Name != "" {
		c.DNSLabel(p.Child("name"), port.Name)
	} else if oneOfSeveral {
		c.Required(p.Child("name"), "the subset has several ports: name each")
	}
	c.PortNumber(p.Child("port"), port.Port)
	report.EmptyOrOneOf(c, p.Child("protocol"), port.Protocol, endpoints.TCP, endpoints.UDP, endpoints.SCTP)
	if port.AppProtocol != nil {
		c.QualifiedName(p.Child("appProtocol"), *port.AppProtocol)
	}
}
