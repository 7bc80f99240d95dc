package pod_test

import "testing"

func TestDNS(t *testing.T) {
	check(t, errorsOf, "1.34", []row{
		{"None needs a server", `dnsPolicy: None, dnsConfig: {}`, "dnsConfig.nameservers Required"},
		{"three servers at most", `dnsConfig: {nameservers: [192.0.2.1, 192.0.2.2, 192.0.2.3, 192.0.2.4]}`, "dnsConfig.nameservers Invalid"},
		{"a search may have an underscore, or be a dot", `dnsConfig: {searches: [_a.example.com, .]}`, ""},
		{"an alias needs an address", `hostAliases: [{ip: a}]`, "hostAliases[0].ip Invalid"},
	})
}

func TestStrictSearches(t *testing.T) {
	check(t, errorsOf, "1.32", []row{
		{"neither passes without the gate", `dnsConfig: {searches: [_a.example.com, .]}`, "dnsConfig.searches[0] Invalid, dnsConfig.searches[1] Invalid"},
	})
}
