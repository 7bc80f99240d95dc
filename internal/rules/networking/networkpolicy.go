package networking

import (
	"iter"
	"reflect"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
	"github.com/kuberules/kuberules/internal/value/ipaddr"
	"github.com/kuberules/kuberules/internal/value/lists"
)

// NetworkPolicy returns the rules of that kind.
func NetworkPolicy() rules.Kind[*networkingv1.NetworkPolicy] {
	return rules.Kind[*networkingv1.NetworkPolicy]{
		Meta: func(on *feature.Set) meta.Kind {
			return meta.Kind{Namespaced: true, Generations: true, FixedName: on.On(feature.KeptPolicyNames)}
		},
		Write: rules.Write[*networkingv1.NetworkPolicy]{
			Default:  defaultNetworkPolicy,
			Validate: validateNetworkPolicy,
			Warn:     warnNetworkPolicy,
			// The server takes an empty list for a change from none.
			NewGeneration: func(policy, old *networkingv1.NetworkPolicy) bool { return !reflect.DeepEqual(policy.Spec, old.Spec) },
		},
	}
}

// trafficRule is an ingress or an egress rule, which differ only in the names of fields.
type trafficRule struct {
	direction, peersField string
	index                 int
	ports                 []networkingv1.NetworkPolicyPort
	peers                 []networkingv1.NetworkPolicyPeer
}

func trafficRules(spec *networkingv1.NetworkPolicySpec) iter.Seq[trafficRule] {
	return func(yield func(trafficRule) bool) {
		for i, rule := range spec.Ingress {
			if !yield(trafficRule{"ingress", "from", i, rule.Ports, rule.From}) {
				return
			}
		}
		for i, rule := range spec.Egress {
			if !yield(trafficRule{"egress", "to", i, rule.Ports, rule.To}) {
				return
			}
		}
	}
}

func defaultNetworkPolicy(_ *feature.Set, policy *networkingv1.NetworkPolicy) {
	spec := &policy.Spec
	for rule := range trafficRules(spec) {
		for i := range rule.ports {
			rules.FillPointer(&rule.ports[i].Protocol, corev1.ProtocolTCP)
		}
	}
	if len(spec.PolicyTypes) == 0 {
		spec.PolicyTypes = []networkingv1.PolicyType{networkingv1.PolicyTypeIngress}
		if len(spec.Egress) > 0 {
			spec.PolicyTypes = append(spec.PolicyTypes, networkingv1.PolicyTypeEgress)
		}
	}
}

// policyLeniency is what an update may keep, as the old policy has it.
type policyLeniency struct {
	ranges         lists.Index[string]
	selectorValues bool
}

func policyLeniencyFor(on *feature.Set, old *networkingv1.NetworkPolicy) policyLeniency {
	if old == nil {
		return policyLeniency{}
	}
	var ranges []string
	for rule := range trafficRules(&old.Spec) {
		for _, peer := range rule.peers {
			if block := peer.IPBlock; block != nil {
				ranges = append(append(ranges, block.CIDR), block.Except...)
			}
		}
	}
	if !on.On(feature.KeptBrokenRanges) {
		ranges = slices.DeleteFunc(ranges, func(s string) bool { _, ok := ipaddr.ParseCIDR(s); return !ok })
	}
	return policyLeniency{ranges: lists.IndexOf(ranges), selectorValues: !meta.IsValidSelector(&old.Spec.PodSelector)}
}

func validateNetworkPolicy(c *report.Collector, policy, old *networkingv1.NetworkPolicy) {
	spec, p, t := &policy.Spec, report.Root("spec"), policyLeniencyFor(&c.Features, old)
	t.selector(c, p.Child("podSelector"), &spec.PodSelector)
	for rule := range trafficRules(spec) {
		p := report.Root("spec").Child(rule.direction).Index(rule.index)
		for i := range rule.ports {
			policyPort(c, p.Child("ports").Index(i), &rule.ports[i])
		}
		for i := range rule.peers {
			t.peer(c, p.Child(rule.peersField).Index(i), &rule.peers[i])
		}
	}

	if len(spec.PolicyTypes) > 2 {
		c.Invalid(p.Child("policyTypes"), slices.Clone(spec.PolicyTypes), `list "Ingress" and "Egress" at most once each`)
		return
	}
	for i, policyType := range spec.PolicyTypes {
		report.OneOf(c, p.Child("policyTypes").Index(i), policyType, networkingv1.PolicyTypeIngress, networkingv1.PolicyTypeEgress)
	}
}

func policyPort(c *report.Collector, p *report.Path, port *networkingv1.NetworkPolicyPort) {
	c.Protocol(p.Child("protocol"), *port.Protocol)
	if port.Port != nil {
		c.PortNumberOrName(p.Child("port"), *port.Port)
	}
	switch {
	case port.EndPort == nil:
	case port.Port == nil || port.Port.Type != intstr.Int:
		c.Invalid(p.Child("endPort"), *port.EndPort, "a range starts at a number: give one as port, or remove endPort")
	default:
		c.InRange(p.Child("endPort"), int64(*port.EndPort), int64(max(port.Port.IntVal, 1)), 65535)
	}
}

func (t *policyLeniency) selector(c *report.Collector, p *report.Path, selector *metav1.LabelSelector) {
	meta.SelectorShape(c, p, selector)
	if !t.selectorValues {
		meta.SelectorValues(c, p, selector)
	}
}

func (t *policyLeniency) peer(c *report.Collector, p *report.Path, peer *networkingv1.NetworkPolicyPeer) {
	t.selector(c, p.Child("podSelector"), peer.PodSelector)
	t.selector(c, p.Child("namespaceSelector"), peer.NamespaceSelector)
	selects := peer.PodSelector != nil || peer.NamespaceSelector != nil
	if peer.IPBlock == nil {
		if !selects {
			c.Required(p, "give a podSelector, a namespaceSelector or an ipBlock")
		}
		return
	}
	t.ipBlock(c, p.Child("ipBlock"), peer.IPBlock)
	if selects {
		c.Forbidden(p, "an ipBlock cannot be combined with a selector: make it a peer of its own")
	}
}

func (t *policyLeniency) ipBlock(c *report.Collector, p *report.Path, block *networkingv1.IPBlock) {
	if !c.Present(p.Child("cidr"), block.CIDR, `a range, such as "10.0.0.0/8"`) {
		return
	}
	whole, ok := c.CIDR(p.Child("cidr"), block.CIDR, &t.ranges)
	if !ok {
		return
	}
	for i, except := range block.Except {
		part, ok := c.CIDR(p.Child("except").Index(i), except, &t.ranges)
		if ok && (!whole.Contains(part.Addr()) || maskLength(except) <= maskLength(block.CIDR)) {
			c.Invalid(p.Child("except").Index(i), except, "use a smaller range inside %s", whole)
		}
	}
}

// maskLength returns the number as it is written, which the server compares even if
// only one of two ranges is IPv4-mapped.
func maskLength(cidr string) int {
	_, length, _ := strings.Cut(cidr, "/")
	bits, _ := strconv.Atoi(length) // the range has been parsed
	return bits
}

func warnNetworkPolicy(c *report.Collector, policy, _ *networkingv1.NetworkPolicy) {
	for rule := range trafficRules(&policy.Spec) {
		for i, peer := range rule.peers {
			if peer.IPBlock == nil {
				continue
			}
			p := report.Root("spec").Child(rule.direction).Index(rule.index).Child(rule.peersField).Index(i).Child("ipBlock")
			c.WarnCIDRSpelling(p.Child("cidr"), peer.IPBlock.CIDR)
			for j, except := range peer.IPBlock.Except {
				c.WarnCIDRSpelling(p.Child("except").Index(j), except)
			}
		}
	}
}
