package report

import (
	"net/netip"
	"slices"

	"github.com/kuberules/kuberules/internal/feature"
	"github.com/kuberules/kuberules/internal/ipaddr"
)

// IP requires an address in a spelling that the release reads. kept are the old
// object's addresses, which an update may repeat whatever they are.
//
// It returns the address if any release can read one, so that the caller's rules apply
// beside an error about the spelling.
func (c *Collector) IP(p *Path, s string, kept ...string) (netip.Addr, bool) {
	addr, ok := ipaddr.Parse(s)
	switch refused := !ok || (c.On(feature.StrictIPCIDRValidation) && ipaddr.IsAmbiguous(s)); {
	case !refused || slices.Contains(kept, s):
	case ok:
		c.Invalid(p, s, "programs disagree on leading zeros and on IPv4 inside IPv6: write %q", addr)
	default:
		c.Invalid(p, s, "use an IPv4 or IPv6 address, without a port, mask or zone")
	}
	return addr, ok
}

// CIDR is [Collector.IP] for a range of addresses.
func (c *Collector) CIDR(p *Path, s string, kept ...string) (netip.Prefix, bool) {
	prefix, ok := ipaddr.ParseCIDR(s)
	switch refused := !ok || (c.On(feature.StrictIPCIDRValidation) && ipaddr.IsAmbiguousCIDR(s)); {
	case !refused || slices.Contains(kept, s):
	case ok:
		c.Invalid(p, s, "programs disagree on leading zeros, on IPv4 inside IPv6 and on bits beyond the mask: write %q", prefix.Masked())
	default:
		c.Invalid(p, s, `use an address and the length of its mask, such as "10.0.0.0/8"`)
	}
	return prefix.Masked(), ok
}

// WarnIPSpelling warns of a valid address that programs may read in different ways.
func (c *Collector) WarnIPSpelling(p *Path, s string) {
	if !c.On(feature.IPSpellingWarnings) || ipaddr.IsCanonical(s) {
		return
	}
	if addr, ok := ipaddr.Parse(s); ok {
		c.Warn(IPSpelling, p, "write %q as %q: programs disagree on other spellings, and later releases refuse some", s, addr)
	}
}
