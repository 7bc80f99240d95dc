package pod

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	utilvalidation "k8s.io/apimachinery/pkg/util/validation"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/value/names"
)

// The limits of resolv.conf.
const (
	maxNameservers  = 3
	maxSearches     = 32
	maxSearchesText = 2048
)

func (k *checker) dns(p *report.Path) {
	policy, config := k.spec.DNSPolicy, k.spec.DNSConfig
	report.EmptyOrOneOf(k.Collector, p.Child("dnsPolicy"), policy,
		corev1.DNSClusterFirst, corev1.DNSClusterFirstWithHostNet, corev1.DNSDefault, corev1.DNSNone)
	switch {
	case policy == corev1.DNSNone && config == nil:
		k.Required(p.Child("dnsConfig"), "the dnsPolicy None brings no settings: give some")
	case policy == corev1.DNSNone && len(config.Nameservers) == 0:
		k.Required(p.Child("dnsConfig").Child("nameservers"), "the dnsPolicy None brings no name server: give one")
	case config != nil:
		k.dnsConfig(p.Child("dnsConfig"), config)
	}

	for i, alias := range k.spec.HostAliases {
		p := p.Child("hostAliases").Index(i)
		k.IP(p.Child("ip"), alias.IP, nil)
		for j, name := range alias.Hostnames {
			k.DNSSubdomain(p.Child("hostnames").Index(j), name)
		}
	}
}

func (k *checker) dnsConfig(p *report.Path, config *corev1.PodDNSConfig) {
	if count := len(config.Nameservers); count > maxNameservers {
		k.Invalid(p.Child("nameservers"), count, "keep at most %d name servers", maxNameservers)
	}
	for i, server := range config.Nameservers {
		k.IP(p.Child("nameservers").Index(i), server, nil)
	}

	if count := len(config.Searches); count > maxSearches {
		k.Invalid(p.Child("searches"), count, "keep at most %d search domains", maxSearches)
	}
	if length := len(strings.Join(config.Searches, " ")); length > maxSearchesText {
		k.Invalid(p.Child("searches"), length, "shorten the list to %d characters, counting a space between domains", maxSearchesText)
	}
	for i, search := range config.Searches {
		k.searchDomain(p.Child("searches").Index(i), search)
	}

	for i, option := range config.Options {
		k.Present(p.Child("options").Index(i), option.Name, "the option a name")
	}
}

func (k *checker) searchDomain(p *report.Path, search string) {
	domain := strings.TrimSuffix(search, ".")
	switch {
	case names.IsDNSSubdomain(domain):
	case (search == "." || strings.Contains(search, "_")) && !k.allows(feature.RelaxedDNSSearchValidation, relaxedDNSSearch):
		k.Reasons(p, search, utilvalidation.IsDNS1123Subdomain(domain))
	case search != ".":
		k.Reasons(p, search, utilvalidation.IsDNS1123SubdomainWithUnderscore(domain))
	}
}
