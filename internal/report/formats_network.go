package report

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validation/path"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kuberules/kuberules/internal/value/names"
)

// Protocol requires the protocol of a port.
//
// Inlined into another package, its generic call would move p to the heap.
//
//go:noinline
func (c *Collector) Protocol(p *Path, protocol corev1.Protocol) {
	OneOf(c, p, protocol, corev1.ProtocolTCP, corev1.ProtocolUDP, corev1.ProtocolSCTP)
}

// PortNumberOrName requires a port, or the name of a container's port.
func (c *Collector) PortNumberOrName(p *Path, port intstr.IntOrString) {
	if port.Type == intstr.String {
		c.PortName(p, port.StrVal)
	} else {
		c.PortNumber(p, port.IntVal)
	}
}

// ServiceName requires an RFC 1123 label that, unless relaxed, starts with a letter.
func (c *Collector) ServiceName(p *Path, s string, relaxed bool) {
	if relaxed {
		c.DNSLabel(p, s)
	} else if !names.IsDNSLabel(s) || s[0] <= '9' {
		c.Reasons(p, s, validation.IsDNS1035Label(s))
	}
}

// PathSegment requires what can be one step of a URL.
func (c *Collector) PathSegment(p *Path, s string) { c.Reasons(p, s, path.IsValidPathSegmentName(s)) }

// RequiredPathSegment is [Collector.Present] and then [Collector.PathSegment].
func (c *Collector) RequiredPathSegment(p *Path, s, what string) {
	if c.Present(p, s, what) {
		c.PathSegment(p, s)
	}
}
