package report

import (
	"net/netip"
	"strings"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/value/ipaddr"
	"github.com/kuberules/kuberules/internal/value/lists"
)

// IP requires an address in a spelling that the release reads. kept are the old
// object's addresses, which an update may repeat whatever they are, or nil.
//
// It returns the address if any release can read one, so that the caller's rules apply
// beside an error about the spelling.
func (c *Collector) IP(p *Path, s string, kept *lists.Index[string]) (netip.Addr, bool) {
	addr, ok := ipaddr.Parse(s)
	switch refused := !ok || (c.On(feature.StrictIPCIDRValidation) && ipaddr.IsAmbiguous(s)); {
	case !refused || c.keeps(kept, s):
	case ok:
		c.Invalid(p, s, "programs disagree on leading zeros and on IPv4 inside IPv6: write %q", addr)
	default:
		c.Invalid(p, s, "use an IPv4 or IPv6 address, without a port, mask or zone")
	}
	return addr, ok
}

func (c *Collector) keeps(kept *lists.Index[string], s string) bool {
	return c.On(feature.KeptAddresses) && kept.Find(s) != nil
}

// RoutableIP is [Collector.IP] for an address that other hosts must be able to reach.
func (c *Collector) RoutableIP(p *Path, s string, kept *lists.Index[string]) (netip.Addr, bool) {
	addr, ok := c.IP(p, s, kept)
	if kind := ipaddr.Unreachable(addr); kind != "" {
		c.Invalid(p, s, "other hosts cannot reach %s address: use a routable one", kind)
	}
	return addr, ok
}

// NotIP refuses an address where a host's name belongs.
func (c *Collector) NotIP(p *Path, s string) {
	if strings.Trim(s, "0123456789.") != "" && !strings.Contains(s, ":") {
		return // spares the parser's allocations
	}
	if _, ok := ipaddr.Parse(s); ok {
		c.Invalid(p, s, "this field takes the name of a host: remove the address, or give a name that resolves to it")
	}
}

// CIDR is [Collector.IP] for a range of addresses.
func (c *Collector) CIDR(p *Path, s string, kept *lists.Index[string]) (netip.Prefix, bool) {
	prefix, ok := ipaddr.ParseCIDR(s)
	switch refused := !ok || (c.On(feature.StrictIPCIDRValidation) && (prefix != prefix.Masked() || ipaddr.IsAmbiguousCIDR(s))); {
	case !refused || c.keeps(kept, s):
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

// WarnCIDRSpelling is [Collector.WarnIPSpelling] for a range, which may get two warnings.
func (c *Collector) WarnCIDRSpelling(p *Path, s string) {
	prefix, ok := ipaddr.ParseCIDR(s)
	if !ok || !c.On(feature.IPSpellingWarnings) {
		return
	}
	network := prefix.Masked()
	if prefix != network {
		c.Warn(IPSpelling, p, "%q has bits beyond its mask: write %q for the range, or %q for the one address", s, network, netip.PrefixFrom(prefix.Addr(), prefix.Addr().BitLen()))
	}
	if address, _, _ := strings.Cut(s, "/"); ipaddr.IsAmbiguousCIDR(s) || (prefix == network && !ipaddr.IsCanonical(address)) {
		c.Warn(IPSpelling, p, "write %q as %q: programs disagree on other spellings, and later releases refuse some", s, network)
	}
}
