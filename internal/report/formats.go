package report

import (
	"cmp"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kuberules/kuberules/internal/value/names"
)

// Each format is first tried with a byte loop, which can only say that the value
// is good. Otherwise apimachinery decides, and says what is wrong.

// DNSLabel requires an RFC 1123 label.
func (c *Collector) DNSLabel(p *Path, s string) {
	if !names.IsDNSLabel(s) {
		c.Reasons(p, s, validation.IsDNS1123Label(s))
	}
}

// DNSSubdomain requires RFC 1123 labels joined by dots.
func (c *Collector) DNSSubdomain(p *Path, s string) {
	if !names.IsDNSSubdomain(s) {
		c.Reasons(p, s, validation.IsDNS1123Subdomain(s))
	}
}

// RequiredDNSLabel is [Collector.Present] and then [Collector.DNSLabel].
func (c *Collector) RequiredDNSLabel(p *Path, s, what string) {
	if c.Present(p, s, what) {
		c.DNSLabel(p, s)
	}
}

// RequiredDNSSubdomain is [Collector.Present] and then [Collector.DNSSubdomain].
func (c *Collector) RequiredDNSSubdomain(p *Path, s, what string) {
	if c.Present(p, s, what) {
		c.DNSSubdomain(p, s)
	}
}

// QualifiedName requires what can be the key of a label.
func (c *Collector) QualifiedName(p *Path, s string) {
	if !names.IsQualifiedName(s) {
		c.Reasons(p, s, validation.IsQualifiedName(s))
	}
}

// LabelValue requires what can be the value of a label.
func (c *Collector) LabelValue(p *Path, s string) {
	if !names.IsLabelValue(s) {
		c.Reasons(p, s, validation.IsValidLabelValue(s))
	}
}

// PortName requires the name of a container's port.
func (c *Collector) PortName(p *Path, s string) {
	if !names.IsPortName(s) {
		c.Reasons(p, s, validation.IsValidPortName(s))
	}
}

// ConfigKey requires a key of a ConfigMap or a Secret.
func (c *Collector) ConfigKey(p *Path, s string) {
	if !names.IsConfigKey(s) {
		c.Reasons(p, s, validation.IsConfigMapKey(s))
	}
}

// EnvName requires the name of an environment variable.
func (c *Collector) EnvName(p *Path, s string) {
	if !names.IsEnvName(s) {
		c.Reasons(p, s, validation.IsRelaxedEnvVarName(s))
	}
}

// HeaderName requires the name of an HTTP header.
func (c *Collector) HeaderName(p *Path, s string) {
	if !names.IsHeaderName(s) {
		c.Reasons(p, s, validation.IsHTTPHeaderName(s))
	}
}

// ControllerName requires a domain and a path, by which a controller knows its objects.
func (c *Collector) ControllerName(p *Path, s string) {
	for _, err := range validation.IsDomainPrefixedPath(nil, s) {
		c.Error(err.Type, p, err.BadValue, `name a controller, as in "example.com/controller": %s`, cmp.Or(err.Detail, "this is empty"))
	}
}

// PortNumber requires a TCP, UDP or SCTP port.
func (c *Collector) PortNumber(p *Path, port int32) { c.InRange(p, int64(port), 1, 65535) }

// Reasons reports value as invalid once for each of apimachinery's reasons.
func (c *Collector) Reasons(p *Path, value string, reasons []string) {
	for _, reason := range reasons {
		c.Invalid(p, value, "%s", reason)
	}
}
