package report

import (
	"net/netip"

	"github.com/kuberules/kuberules/internal/ipaddr"
)

// IP requires an address in any spelling that the server reads, and returns it.
func (c *Collector) IP(p *Path, s string) (netip.Addr, bool) {
	addr, ok := ipaddr.Parse(s)
	if !ok {
		c.Invalid(p, s, "use an IPv4 or IPv6 address, without a port, mask or zone")
	}
	return addr, ok
}

// WarnIPSpelling warns of a valid address that programs may read in different ways.
func (c *Collector) WarnIPSpelling(p *Path, s string) {
	if ipaddr.IsCanonical(s) {
		return
	}
	if addr, ok := ipaddr.Parse(s); ok {
		c.Warn(IPSpelling, p, "write %q as %q: programs disagree on other spellings, and later releases refuse some", s, addr)
	}
}
