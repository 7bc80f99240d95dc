// Package subset holds the rules for the parts of an Endpoints object's subsets.
//
// They are apart from package core, and on k8s.io/api's types, so that package
// endpoints can guard its algorithms with the very rules that validation applies.
package subset

import (
	"net/netip"

	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/ipaddr"
	"github.com/kuberules/kuberules/internal/report"
)

// Size checks how many addresses a subset has, ready or not.
func Size(c *report.Collector, p *report.Path, addresses int) {
	if addresses == 0 {
		c.Required(p, "give addresses or notReadyAddresses, or remove the subset")
	}
}

// Address checks an address.
func Address(c *report.Collector, p *report.Path, address *corev1.EndpointAddress) {
	IP(c, p.Child("ip"), address.IP)
	Host(c, p, address)
}

// IP checks the IP of an address. It returns what it has read, and whether it could.
func IP(c *report.Collector, p *report.Path, text string) (netip.Addr, bool) {
	ip, ok := c.IP(p, text)
	if !ok {
		return ip, false
	}
	if kind := ipaddr.Unreachable(ip); kind != "" {
		c.Invalid(p, text, "other hosts cannot reach %s address: use a routable one", kind)
	}
	return ip, true
}

// Host checks the names in an address.
func Host(c *report.Collector, p *report.Path, address *corev1.EndpointAddress) {
	if address.Hostname != "" {
		c.DNSLabel(p.Child("hostname"), address.Hostname)
	}
	if address.NodeName != nil {
		c.DNSSubdomain(p.Child("nodeName"), *address.NodeName)
	}
}

// Port checks a port, which need not be defaulted.
func Port(c *report.Collector, p *report.Path, port corev1.EndpointPort, oneOfSeveral bool) {
	if port.Name != "" {
		c.DNSLabel(p.Child("name"), port.Name)
	} else if oneOfSeveral {
		c.Required(p.Child("name"), "the subset has several ports: name each")
	}
	c.PortNumber(p.Child("port"), port.Port)
	report.EmptyOrOneOf(c, p.Child("protocol"), port.Protocol, corev1.ProtocolTCP, corev1.ProtocolUDP, corev1.ProtocolSCTP)
	if port.AppProtocol != nil {
		c.QualifiedName(p.Child("appProtocol"), *port.AppProtocol)
	}
}
