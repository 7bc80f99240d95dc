// Package subset holds the rules for the parts of an Endpoints object's subsets.
//
// They are apart from package core, and on k8s.io/api's types, so that package
// endpoints can guard its algorithms with the very rules that validation applies.
package subset

import (
	corev1 "k8s.io/api/core/v1"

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
	c.RoutableIP(p.Child("ip"), address.IP, nil)
	Host(c, p, address)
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
	if port.Protocol != "" {
		c.Protocol(p.Child("protocol"), port.Protocol)
	}
	if port.AppProtocol != nil {
		c.QualifiedName(p.Child("appProtocol"), *port.AppProtocol)
	}
}
