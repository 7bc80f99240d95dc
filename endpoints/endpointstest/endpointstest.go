// Package endpointstest helps to test code that handles Endpoints: it generates
// valid objects for [rapid], and has the options that [cmp] needs to compare
// them. Import it from tests only.
package endpointstest

import (
	"net/netip"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"pgregory.net/rapid"

	"github.com/kuberules/kuberules/endpoints"
)

// Endpoints generates objects that the API server accepts. Each has its
// apiVersion, kind, name and one of a few namespaces, need not be defaulted,
// and shares no memory with another.
//
// The subsets of one object draw on the same few addresses and ports, so they
// overlap. They include what the server only tolerates, which strict validation
// may refuse: unusual spellings of an IP, repeated addresses and port names,
// and an address both ready and not ready. The values are reproducible from
// rapid's seed, but may change between releases.
func Endpoints() *rapid.Generator[*endpoints.Endpoints] {
	return rapid.Custom(func(t *rapid.T) *endpoints.Endpoints {
		ips := rapid.SliceOfN(ip(), 1, 8).Draw(t, "IPs")
		addresses := rapid.SliceOfN(address(rapid.SampledFrom(ips)), 1, 12).Draw(t, "addresses")
		ports := rapid.SliceOfN(port(), 1, 6).Draw(t, "ports")
		e := endpoints.Endpoints{
			TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Endpoints"},
			ObjectMeta: metadata(t),
			Subsets:    orNil(rapid.SliceOfN(subset(addresses, ports), 0, 5).Draw(t, "subsets")),
		}
		return e.DeepCopy() // so that repeated addresses and ports share no pointer
	})
}

// CmpOptions returns the options with which [cmp.Equal] and [cmp.Diff] can
// compare every type of package endpoints. Nil and empty slices and maps are
// equal, as they are to the server. Order matters: see [endpoints.Equal].
func CmpOptions() cmp.Options {
	return cmp.Options{cmpopts.EquateComparable(netip.Addr{}, netip.AddrPort{}), cmpopts.EquateEmpty()}
}

func metadata(t *rapid.T) metav1.ObjectMeta {
	meta := metav1.ObjectMeta{
		Name:      label("web", "db").Draw(t, "name"),
		Namespace: rapid.SampledFrom([]string{"default", "kube-public", "kube-system"}).Draw(t, "namespace"),
	}
	keys := rapid.SampledFrom([]string{"team", "app.kubernetes.io/name", "example.com/Tier_1"})
	if rapid.Bool().Draw(t, "labelled") {
		meta.Labels = rapid.MapOfN(keys, label("", "a"), 1, 3).Draw(t, "labels")
	}
	if rapid.Bool().Draw(t, "annotated") {
		meta.Annotations = rapid.MapOfN(keys, rapid.StringN(0, 12, -1), 1, 2).Draw(t, "annotations")
	}
	return meta
}

func subset(addresses []endpoints.Address, ports []endpoints.Port) *rapid.Generator[endpoints.Subset] {
	return rapid.Custom(func(t *rapid.T) endpoints.Subset {
		var s endpoints.Subset
		for _, a := range rapid.SliceOfN(rapid.SampledFrom(addresses), 1, 8).Draw(t, "addresses") {
			if rarely(t, "not ready") {
				s.NotReadyAddresses = append(s.NotReadyAddresses, a)
			} else {
				s.Addresses = append(s.Addresses, a)
			}
		}
		s.Ports = orNil(rapid.SliceOfN(rapid.SampledFrom(ports), 0, 4).Draw(t, "ports"))
		if len(s.Ports) == 1 && rapid.Bool().Draw(t, "unnamed") {
			s.Ports[0].Name = ""
		}
		return s
	})
}

func address(ips *rapid.Generator[netip.Addr]) *rapid.Generator[endpoints.Address] {
	return rapid.Custom(func(t *rapid.T) endpoints.Address {
		return endpoints.Address{
			IP:        spell(t, ips.Draw(t, "ip")),
			Hostname:  label("", "", "host").Draw(t, "hostname"),
			NodeName:  rapid.Ptr(label("node-1", "node-2.example.com"), true).Draw(t, "nodeName"),
			TargetRef: rapid.Ptr(targetRef(), true).Draw(t, "targetRef"),
		}
	})
}

func targetRef() *rapid.Generator[corev1.ObjectReference] {
	return rapid.OneOf(
		rapid.Custom(func(t *rapid.T) corev1.ObjectReference {
			return corev1.ObjectReference{
				Kind:      "Pod",
				Namespace: "default",
				Name:      label("web-0", "web-1").Draw(t, "name"),
				UID:       rapid.SampledFrom([]types.UID{"", "uid-1", "uid-2"}).Draw(t, "uid"),
			}
		}),
		rapid.SampledFrom([]corev1.ObjectReference{
			{},
			{APIVersion: "v1", Kind: "Node", Name: "node-1"},
			{Kind: "Pod", Namespace: "default", Name: "web-0", ResourceVersion: "7", FieldPath: "spec.containers{web}"},
		}),
	)
}

func port() *rapid.Generator[endpoints.Port] {
	numbers := rapid.OneOf(rapid.SampledFrom([]int32{80, 53}), rapid.Int32Range(1, 65535))
	protocols := rapid.SampledFrom([]endpoints.Protocol{"", endpoints.TCP, endpoints.UDP, endpoints.SCTP})
	appProtocols := rapid.SampledFrom([]string{
		"http", endpoints.AppProtocolH2C, endpoints.AppProtocolWS, endpoints.AppProtocolWSS, "example.com/gossip",
	})
	return rapid.Custom(func(t *rapid.T) endpoints.Port {
		return endpoints.Port{
			Name:        label("http", "dns", "metrics").Draw(t, "name"),
			Port:        numbers.Draw(t, "port"),
			Protocol:    protocols.Draw(t, "protocol"),
			AppProtocol: rapid.Ptr(appProtocols, true).Draw(t, "appProtocol"),
		}
	})
}

// label generates one of the usual values, or any DNS label.
func label(usual ...string) *rapid.Generator[string] {
	return rapid.OneOf(rapid.SampledFrom(usual), rapid.StringMatching(`[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?`))
}

// rarely is true one time in four, and shrinks to false.
func rarely(t *rapid.T, what string) bool {
	return rapid.Bool().Draw(t, what+"?") && rapid.Bool().Draw(t, what)
}

// orNil makes an empty list nil, as a trip through JSON would.
func orNil[T any](list []T) []T {
	if len(list) == 0 {
		return nil
	}
	return list
}
