package endpoints_test

import (
	"testing"

	discoveryv1 "k8s.io/api/discovery/v1"

	"github.com/kuberules/kuberules/endpoints"
)

func TestFromSlices(t *testing.T) {
	type slice = discoveryv1.EndpointSlice
	const first = "10.0.0.1 | a:1/TCP"
	tests := []struct {
		reason string
		change func(second *slice)
		want   []endpoints.Subset
		path   string // of the error
	}{
		{"as made", func(*slice) {}, subsets(first, "!10.0.0.2 | b:2/UDP c:3/TCP"), ""},
		{"no condition means ready", func(s *slice) { s.Endpoints[0].Conditions.Ready = nil }, subsets(first, "10.0.0.2 | b:2/UDP c:3/TCP"), ""},
		{"no protocol means TCP", func(s *slice) { s.Ports[0].Protocol = nil }, subsets(first, "!10.0.0.2 | b:2/TCP c:3/TCP"), ""},
		{"an unnamed port moves out", func(s *slice) { s.Ports[0].Name = nil }, subsets("!10.0.0.2 | :2/UDP", "!10.0.0.2 | c:3/TCP", first), ""},
		{"a placeholder slice", func(s *slice) { s.Endpoints = nil }, subsets(first), ""},
		{"several addresses", func(s *slice) { s.Endpoints[0].Addresses = []string{"10.0.0.3", "10.0.0.2"} },
			subsets(first, "!10.0.0.2 !10.0.0.3 | b:2/UDP c:3/TCP"), ""},

		{"no Service", func(s *slice) { s.Labels = nil }, nil, "slices[1].metadata.labels[kubernetes.io/service-name]"},
		{"another Service", func(s *slice) { s.Labels[discoveryv1.LabelServiceName] = "db" }, nil, "slices[1].metadata.labels[kubernetes.io/service-name]"},
		{"another namespace", func(s *slice) { s.Namespace = "other" }, nil, "slices[1].metadata.namespace"},
		{"names for addresses", func(s *slice) { s.AddressType = discoveryv1.AddressTypeFQDN }, nil, "slices[1].addressType"},
		{"the wrong family", func(s *slice) { s.AddressType = discoveryv1.AddressTypeIPv6 }, nil, "slices[1].endpoints[0].addresses[0]"},
		{"no address", func(s *slice) { s.Endpoints[0].Addresses = nil }, nil, "slices[1].endpoints[0].addresses"},
		{"loopback", func(s *slice) { s.Endpoints[0].Addresses[0] = "127.0.0.1" }, nil, "slices[1].endpoints[0].addresses[0]"},
		{"an empty node name", func(s *slice) { s.Endpoints[0].NodeName = new(string) }, nil, "slices[1].endpoints[0].nodeName"},
		{"all ports", func(s *slice) { s.Ports[1].Port = nil }, nil, "slices[1].ports[1].port"},
		{"port 0", func(s *slice) { *s.Ports[1].Port = 0 }, nil, "slices[1].ports[1].port"},
	}
	for _, test := range tests {
		list := toSlices(t, object(subsets(first, "!10.0.0.2 | b:2/UDP c:3")))
		test.change(&list[1])
		got, err := endpoints.FromSlices(list)
		wantSame(t, test.reason, test.path, pathOf(err))
		if test.path == "" {
			wantSame(t, test.reason, object(test.want), got)
		}
	}
}

func TestFromSlicesKeepsTheMetadataThatAllShare(t *testing.T) {
	list := toSlices(t, object(subsets("10.0.0.1 fd00::1")))
	list[0].Labels["team"], list[0].Labels["zone"], list[0].Labels["first"] = "a", "1", ""
	list[1].Labels["team"], list[1].Labels["zone"] = "a", "2"
	list[0].Annotations = map[string]string{"first": "only"}
	got := fromSlices(t, list)
	wantSame(t, "labels", map[string]string{"team": "a"}, got.Labels)
	wantSame(t, "annotations", nil, got.Annotations)
}

func TestFromNoSlices(t *testing.T) {
	wantSame(t, "object", &endpoints.Endpoints{TypeMeta: object(nil).TypeMeta}, fromSlices(t, nil))
}
