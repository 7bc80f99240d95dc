package rules

import (
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/value/lists"
)

// LoadBalancerIngress checks one address in the status of a Service or an Ingress. kept
// are the IP addresses of the old status.
func LoadBalancerIngress(c *report.Collector, p *report.Path, ip, hostname string, kept *lists.Index[string]) {
	if ip != "" {
		c.IP(p.Child("ip"), ip, kept)
	}
	if hostname != "" {
		c.DNSSubdomain(p.Child("hostname"), hostname)
		c.NotIP(p.Child("hostname"), hostname)
	}
}
