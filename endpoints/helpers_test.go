package endpoints_test

import (
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"pgregory.net/rapid"

	"github.com/kuberules/kuberules/endpoints"
	"github.com/kuberules/kuberules/endpoints/endpointstest"
)

// subsets reads a shorthand, one string for each subset:
//
//	"10.0.0.1,hostname=a !10.0.0.2 | http:80 dns:53/UDP :443/TCP/h2"
//
// "!" marks an address that is not ready.
func subsets(specs ...string) []endpoints.Subset {
	var list []endpoints.Subset
	for _, spec := range specs {
		var s endpoints.Subset
		addresses, ports, _ := strings.Cut(spec, "|")
		for _, word := range strings.Fields(addresses) {
			if rest, notReady := strings.CutPrefix(word, "!"); notReady {
				s.NotReadyAddresses = append(s.NotReadyAddresses, address(rest))
			} else {
				s.Addresses = append(s.Addresses, address(word))
			}
		}
		for _, word := range strings.Fields(ports) {
			s.Ports = append(s.Ports, port(word))
		}
		list = append(list, s)
	}
	return list
}

func address(spec string) endpoints.Address {
	parts := strings.Split(spec, ",")
	a := endpoints.Address{IP: parts[0]}
	for _, part := range parts[1:] {
		switch key, value, _ := strings.Cut(part, "="); key {
		case "hostname":
			a.Hostname = value
		case "node":
			a.NodeName = &value
		case "target": // name/uid
			name, uid, _ := strings.Cut(value, "/")
			a.TargetRef = &corev1.ObjectReference{Name: name, UID: types.UID(uid)}
		default:
			panic("unknown key in " + spec)
		}
	}
	return a
}

func port(spec string) endpoints.Port {
	name, rest, _ := strings.Cut(spec, ":")
	parts := strings.SplitN(rest, "/", 3)
	number, err := strconv.ParseInt(parts[0], 10, 32)
	if err != nil {
		panic(err)
	}
	p := endpoints.Port{Name: name, Port: int32(number)}
	if len(parts) > 1 {
		p.Protocol = endpoints.Protocol(parts[1])
	}
	if len(parts) > 2 {
		p.AppProtocol = &parts[2]
	}
	return p
}

func object(list []endpoints.Subset) *endpoints.Endpoints {
	return &endpoints.Endpoints{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Endpoints"},
		ObjectMeta: metav1.ObjectMeta{Name: "web", Namespace: "default"},
		Subsets:    list,
	}
}

// product returns one subset of many addresses and ports.
func product(addresses, ports int) endpoints.Subset {
	var s endpoints.Subset
	for i := range addresses {
		s.Addresses = append(s.Addresses, endpoints.Address{IP: fmt.Sprintf("10.%d.%d.%d", i>>16, i>>8&255, i&255)})
	}
	for i := range ports {
		s.Ports = append(s.Ports, endpoints.Port{Name: fmt.Sprint("p", i), Port: int32(i + 1)})
	}
	return s
}

// targetSet multiplies subsets out. An address without ports is a target with
// port 0 and no protocol.
func targetSet(list []endpoints.Subset) map[endpoints.Target]bool {
	set := map[endpoints.Target]bool{}
	for _, s := range list {
		portless := len(s.Ports) == 0
		if portless {
			s.Ports = []endpoints.Port{{Port: 1}}
		}
		for target := range object([]endpoints.Subset{s}).Expand() {
			if portless {
				target.AddrPort, target.Protocol = netip.AddrPortFrom(target.AddrPort.Addr(), 0), ""
			}
			set[target] = true
		}
	}
	return set
}

// regrouped cuts some subsets into one for each port or address, repeats some,
// and shuffles every list. The targets stay the same.
func regrouped(t *rapid.T, list []endpoints.Subset) []endpoints.Subset {
	var out []endpoints.Subset
	for _, s := range list {
		s = endpoints.Subset{Addresses: shuffled(t, s.Addresses), NotReadyAddresses: shuffled(t, s.NotReadyAddresses), Ports: shuffled(t, s.Ports)}
		switch how := rapid.IntRange(0, 3).Draw(t, "how"); {
		case how == 1:
			out = append(out, s, s)
		case how == 2 && len(s.Ports) > 0:
			for p := range slices.Chunk(s.Ports, 1) {
				out = append(out, endpoints.Subset{Addresses: s.Addresses, NotReadyAddresses: s.NotReadyAddresses, Ports: p})
			}
		case how == 3:
			for a := range slices.Chunk(s.Addresses, 1) {
				out = append(out, endpoints.Subset{Addresses: a, Ports: s.Ports})
			}
			for a := range slices.Chunk(s.NotReadyAddresses, 1) {
				out = append(out, endpoints.Subset{NotReadyAddresses: a, Ports: s.Ports})
			}
		default:
			out = append(out, s)
		}
	}
	return shuffled(t, out)
}

func shuffled[T any](t *rapid.T, list []T) []T {
	return rapid.Permutation(list).Draw(t, "order")
}

func wantSame[T any](t rapid.TB, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, endpointstest.CmpOptions()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// scribble overwrites what the pointers of subsets point to.
func scribble(list []endpoints.Subset) {
	for _, s := range list {
		for _, a := range slices.Concat(s.Addresses, s.NotReadyAddresses) {
			if a.NodeName != nil {
				*a.NodeName = "changed"
			}
			if a.TargetRef != nil {
				a.TargetRef.Name = "changed"
			}
		}
		for _, p := range s.Ports {
			if p.AppProtocol != nil {
				*p.AppProtocol = "changed"
			}
		}
	}
}
