package core

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/value/ipaddr"
	"github.com/kuberules/kuberules/internal/value/lists"
)

const oneFamily = "the cluster gives Services %s addresses only: "

// isHeadlessWithoutSelector reports whether a Service has neither an address nor pods. Its families
// then do not depend on the cluster's.
func isHeadlessWithoutSelector(spec *corev1.ServiceSpec) bool {
	return spec.ClusterIP == corev1.ClusterIPNone && len(spec.Selector) == 0
}

func hasPolicy(spec *corev1.ServiceSpec, policy corev1.IPFamilyPolicy) bool {
	return spec.IPFamilyPolicy != nil && *spec.IPFamilyPolicy == policy
}

func familyOf(ip string) corev1.IPFamily {
	if addr, _ := ipaddr.Parse(ip); addr.Is6() {
		return corev1.IPv6Protocol
	}
	return corev1.IPv4Protocol
}

// completeIPFamilies completes ipFamilyPolicy and ipFamilies. Like the server, it stops
// after the first step that finds a fault. old is nil for a new Service.
func completeIPFamilies(c *report.Collector, spec, old *corev1.ServiceSpec) {
	var kept []string
	if old != nil {
		kept = old.ClusterIPs
		if isUnchangedPreferDualStack(spec, old) {
			checkAddresses(c, spec, kept)
			return
		}
	}
	defaultFamilyPolicy(spec, old)
	if checkAddresses(c, spec, kept); len(c.Errors) > 0 {
		return
	}
	if old != nil {
		dropSecondFamily(c, spec, old)
	}
	available := clusterRanges(&c.Features, spec, old)
	if familiesOfAddresses(c, spec, available); len(c.Errors) > 0 {
		return
	}
	if addClusterFamilies(c, spec, available); len(c.Errors) == 0 && (old == nil || isExternalName(old)) {
		reserveAddress(c, spec)
	}
}

// reserveAddress refuses an address that is in no cluster's range for Services.
func reserveAddress(c *report.Collector, spec *corev1.ServiceSpec) {
	ip := spec.ClusterIP
	if ip == "" || ip == corev1.ClusterIPNone {
		return
	}
	if addr, _ := ipaddr.Parse(ip); !addr.IsGlobalUnicast() {
		c.Invalid(report.Root("spec").Odd(addressList(spec)), ip, "no cluster has this address for Services: use one from your cluster's range, or leave the choice to the server")
	}
}

// isUnchangedPreferDualStack reports whether a Service that prefers two families is left as it is,
// whatever the cluster has now.
func isUnchangedPreferDualStack(spec, old *corev1.ServiceSpec) bool {
	return bothPreferDualStack(spec, old) && spec.Type == old.Type &&
		slices.Equal(spec.ClusterIPs, old.ClusterIPs) && slices.Equal(spec.IPFamilies, old.IPFamilies)
}

func bothPreferDualStack(a, b *corev1.ServiceSpec) bool {
	return hasPolicy(a, corev1.IPFamilyPolicyPreferDualStack) && hasPolicy(b, corev1.IPFamilyPolicyPreferDualStack)
}

func defaultFamilyPolicy(spec, old *corev1.ServiceSpec) {
	policy := corev1.IPFamilyPolicySingleStack
	switch {
	case old != nil && old.IPFamilyPolicy != nil:
		policy = *old.IPFamilyPolicy
	case isHeadlessWithoutSelector(spec):
		policy = corev1.IPFamilyPolicyRequireDualStack
	}
	rules.FillPointer(&spec.IPFamilyPolicy, policy)
}

func checkAddresses(c *report.Collector, spec *corev1.ServiceSpec, kept []string) {
	p := report.Root("spec")
	report.NilOrOneOf(c, p.Child("ipFamilyPolicy"), spec.IPFamilyPolicy,
		corev1.IPFamilyPolicySingleStack, corev1.IPFamilyPolicyPreferDualStack, corev1.IPFamilyPolicyRequireDualStack)
	var families lists.Seen[corev1.IPFamily]
	for i, family := range spec.IPFamilies {
		report.OneOf(c, p.Child("ipFamilies").Index(i), family, corev1.IPv4Protocol, corev1.IPv6Protocol)
		if families.Again(family) {
			c.Duplicate(p.Child("ipFamilies").Index(i), string(family), "list each family once")
		}
	}
	if len(spec.ClusterIPs) > 0 {
		clusterIPs(c, p, spec, kept)
	}
}

// onlyClusterIP reports whether clusterIPs merely repeats clusterIP, which is the field that people write.
func onlyClusterIP(spec *corev1.ServiceSpec) bool {
	return len(spec.ClusterIPs) == 1 && spec.ClusterIPs[0] == spec.ClusterIP
}

// addressList returns the step from a spec to its addresses.
func addressList(spec *corev1.ServiceSpec) report.Oddity {
	if onlyClusterIP(spec) {
		return report.OnlyClusterIP
	}
	return ".clusterIPs"
}

// addressElement returns the step from a spec to one of its addresses.
func addressElement(spec *corev1.ServiceSpec) report.Oddity {
	if onlyClusterIP(spec) {
		return report.OnlyClusterIPElement
	}
	return ".clusterIPs[#]"
}

func clusterIPs(c *report.Collector, specPath *report.Path, spec *corev1.ServiceSpec, kept []string) {
	ips, p := spec.ClusterIPs, specPath.Odd(addressList(spec))
	if spec.ClusterIP == "" || ips[0] != spec.ClusterIP {
		c.Invalid(p, slices.Clone(ips), "give the first address as clusterIP too, which is %q", spec.ClusterIP)
	}
	if len(ips) > 2 {
		c.Invalid(p, slices.Clone(ips), "keep one address of each family")
	}

	before, oldIPs := len(c.Errors), lists.IndexOf(kept)
	for i, ip := range ips {
		if i > 0 || ip != corev1.ClusterIPNone {
			c.IP(specPath.OddIndex(addressElement(spec), i), ip, &oldIPs)
		} else if len(ips) > 1 {
			c.Invalid(p, slices.Clone(ips), `a headless Service has no address: list "None" alone`)
		}
	}
	if len(c.Errors) > before || isHeadless(spec) {
		return
	}

	if slices.Contains(ips, corev1.ClusterIPNone) { // it has passed as one of the old addresses, and now trips the server
		c.Error(field.ErrorTypeInternal, p, nil, `"None" is no address: list it alone`)
		c.Invalid(p, slices.Clone(ips), "keep one address of each family")
	} else if len(ips) == 2 && familyOf(ips[0]) == familyOf(ips[1]) {
		c.Invalid(p, slices.Clone(ips), "keep one address of each family")
	}
	for i, family := range spec.IPFamilies[:min(len(ips), len(spec.IPFamilies))] {
		if known := family == corev1.IPv4Protocol || family == corev1.IPv6Protocol; known && familyOf(ips[i]) != family {
			c.Invalid(specPath.OddIndex(addressElement(spec), i), ips[i], "ipFamilies[%d] asks for an %s address: change one of the two", i, family)
		}
	}
}

// dropSecondFamily lets the policy alone decide that a Service goes from two families to one.
func dropSecondFamily(c *report.Collector, spec, old *corev1.ServiceSpec) {
	if !hasPolicy(spec, corev1.IPFamilyPolicySingleStack) {
		if isShortened(spec.ClusterIPs, old.ClusterIPs) || isShortened(spec.IPFamilies, old.IPFamilies) {
			c.Invalid(report.Root("spec").Child("ipFamilyPolicy"), string(*spec.IPFamilyPolicy), "use SingleStack to give up the second family")
		}
		return
	}
	if len(spec.ClusterIPs) > 1 && slices.Equal(spec.ClusterIPs, old.ClusterIPs) {
		spec.ClusterIPs = spec.ClusterIPs[:1]
	}
	if len(spec.IPFamilies) > 1 && slices.Equal(spec.IPFamilies, old.IPFamilies) {
		spec.IPFamilies = spec.IPFamilies[:1]
	}
}

func isShortened[T any](list, old []T) bool { return 0 < len(list) && len(list) < len(old) }

// familiesOfAddresses adds the family of each address that has none.
func familiesOfAddresses(c *report.Collector, spec *corev1.ServiceSpec, available ipRanges) {
	p := report.Root("spec")
	if hasPolicy(spec, corev1.IPFamilyPolicySingleStack) && max(len(spec.ClusterIPs), len(spec.IPFamilies)) > 1 {
		c.Invalid(p.Child("ipFamilyPolicy"), string(*spec.IPFamilyPolicy), "the Service lists two families or addresses: use PreferDualStack or RequireDualStack, or list one")
	}
	for i := len(spec.IPFamilies); i < len(spec.ClusterIPs) && !isHeadless(spec); i++ {
		family := familyOf(spec.ClusterIPs[i])
		if !available.dual && family != available.primary {
			c.Invalid(p.OddIndex(addressElement(spec), i), spec.ClusterIPs[i], oneFamily+"use one of those", available.primary)
		}
		spec.IPFamilies = append(spec.IPFamilies, family)
	}
}

func addClusterFamilies(c *report.Collector, spec *corev1.ServiceSpec, available ipRanges) {
	if len(spec.IPFamilies) == 0 {
		spec.IPFamilies = []corev1.IPFamily{available.primary}
	}
	if p := report.Root("spec"); !isHeadlessWithoutSelector(spec) && !available.dual {
		if hasPolicy(spec, corev1.IPFamilyPolicyRequireDualStack) {
			c.Invalid(p.Child("ipFamilyPolicy"), string(*spec.IPFamilyPolicy), oneFamily+"use PreferDualStack or SingleStack", available.primary)
		}
		if i := slices.Index(spec.IPFamilies, otherFamily(available.primary)); i >= 0 {
			c.Invalid(p.Child("ipFamilies").Index(i), string(spec.IPFamilies[i]), oneFamily+"remove this family", available.primary)
		}
	} else if len(spec.IPFamilies) == 1 && !hasPolicy(spec, corev1.IPFamilyPolicySingleStack) {
		spec.IPFamilies = append(spec.IPFamilies, otherFamily(spec.IPFamilies[0]))
	}
}

// ipRanges are the families of a cluster's ranges for Services.
type ipRanges struct {
	primary corev1.IPFamily
	dual    bool
}

func (r *ipRanges) add(family corev1.IPFamily) {
	r.primary = cmp.Or(r.primary, family)
	r.dual = r.dual || family != r.primary
}

// clusterRanges returns the families of the cluster. If they are unknown, it returns
// those that the Service and its old self, which may be nil, ask for.
func clusterRanges(on *feature.Set, spec, old *corev1.ServiceSpec) (r ipRanges) {
	if known := on.IPFamilies(); known != nil {
		return ipRanges{primary: known[0], dual: len(known) > 1}
	}
	for _, s := range []*corev1.ServiceSpec{old, spec} {
		if s == nil {
			continue
		}
		for _, family := range s.IPFamilies {
			r.add(family)
		}
		for _, ip := range s.ClusterIPs {
			if ip != corev1.ClusterIPNone {
				r.add(familyOf(ip))
			}
		}
	}
	return ipRanges{primary: cmp.Or(r.primary, corev1.IPv4Protocol), dual: r.dual || hasPolicy(spec, corev1.IPFamilyPolicyRequireDualStack)}
}

func otherFamily(family corev1.IPFamily) corev1.IPFamily {
	if family == corev1.IPv4Protocol {
		return corev1.IPv6Protocol
	}
	return corev1.IPv4Protocol
}

// allocateClusterIP matters because a Service with an address cannot become headless.
// An address that the next version names is taken for the one that was allocated.
func allocateClusterIP(service, next *corev1.Service) {
	spec := &service.Spec
	if spec.ClusterIP != "" || spec.Type == corev1.ServiceTypeExternalName {
		return
	}
	if len(spec.IPFamilies) == 0 {
		spec.IPFamilies = slices.Clone(next.Spec.IPFamilies)
	}
	spec.ClusterIP = rules.StandInV4
	if len(spec.IPFamilies) > 0 && spec.IPFamilies[0] == corev1.IPv6Protocol {
		spec.ClusterIP = rules.StandInV6
	}
	if next.Spec.ClusterIP != corev1.ClusterIPNone {
		spec.ClusterIP = cmp.Or(next.Spec.ClusterIP, spec.ClusterIP)
	}
	spec.ClusterIPs = []string{spec.ClusterIP}
	if len(next.Spec.ClusterIPs) > 0 && next.Spec.ClusterIPs[0] != corev1.ClusterIPNone {
		spec.ClusterIP, spec.ClusterIPs = next.Spec.ClusterIPs[0], slices.Clone(next.Spec.ClusterIPs)
	}
}
