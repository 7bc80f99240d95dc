package endpoints_test

import (
	"fmt"
	"maps"
	"net/netip"
	"reflect"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"pgregory.net/rapid"

	"github.com/kuberules/kuberules/endpoints"
	"github.com/kuberules/kuberules/endpoints/endpointstest"
	"github.com/kuberules/kuberules/internal/testing/apitest"
	"github.com/kuberules/kuberules/internal/testing/recorded"
)

func TestPack(t *testing.T) {
	tests := []struct {
		reason   string
		in, want []endpoints.Subset
	}{
		{"nothing", nil, nil},
		{"ports without addresses stand for nothing", subsets("| a:1", ""), nil},
		{"the reference's mysvc is packed, and only gets sorted",
			subsets("10.10.1.1 10.10.2.2 | a:8675 b:309", "10.10.3.3 | a:93 b:76"),
			subsets("10.10.3.3 | a:93/TCP b:76/TCP", "10.10.1.1 10.10.2.2 | a:8675/TCP b:309/TCP")},
		{"an empty protocol is TCP, and IPs sort as numbers",
			subsets("fd00::1 10.0.0.10 | a:1", "10.0.0.9 | a:1/TCP"), subsets("10.0.0.9 10.0.0.10 fd00::1 | a:1/TCP")},
		{"the ends of IPv4 sort between unreadable text and IPv6",
			subsets("::2 255.255.255.255 0.0.0.0 x ::3"), subsets("x 0.0.0.0 255.255.255.255 ::2 ::3")},
		{"ports with the same addresses merge",
			subsets("10.0.0.1 | b:2", "10.0.0.1 | a:1"), subsets("10.0.0.1 | a:1/TCP b:2/TCP")},
		{"a subset splits when one of its ports has more addresses",
			subsets("10.0.0.1 | a:1 b:2", "10.0.0.2 | a:1"), subsets("10.0.0.1 10.0.0.2 | a:1/TCP", "10.0.0.1 | b:2/TCP")},
		{"readiness keeps ports apart",
			subsets("10.0.0.1 | a:1", "!10.0.0.1 | b:2"), subsets("10.0.0.1 | a:1/TCP", "!10.0.0.1 | b:2/TCP")},
		{"spellings of an address are one",
			subsets("010.0.0.1 ::ffff:10.0.0.1 10.0.0.1,target= | a:1"), subsets("10.0.0.1 | a:1/TCP")},
		{"addresses that differ in any field stay",
			subsets("10.0.0.1,hostname=h 10.0.0.1,node=n 10.0.0.1,target=p 10.0.0.1"),
			subsets("10.0.0.1 10.0.0.1,target=p 10.0.0.1,node=n 10.0.0.1,hostname=h")},
		{"appProtocol compares by value",
			subsets("10.0.0.1 | a:1/TCP/h2", "10.0.0.2 | a:1/TCP/h2", "10.0.0.3 | a:1"),
			subsets("10.0.0.3 | a:1/TCP", "10.0.0.1 10.0.0.2 | a:1/TCP/h2")},
		{"an IP is not on both lists of a subset",
			subsets("10.0.0.1 !10.0.0.1,hostname=h !10.0.0.2 | a:1"),
			subsets("10.0.0.1 !10.0.0.2 | a:1/TCP", "!10.0.0.1,hostname=h | a:1/TCP")},
		{"no ports, unnamed ports and repeated names stay apart",
			subsets("10.0.0.1 | a:2 a:1 b:3", "10.0.0.1 | :5", "10.0.0.1 | :4", "10.0.0.1"),
			subsets("10.0.0.1", "10.0.0.1 | :4/TCP", "10.0.0.1 | :5/TCP", "10.0.0.1 | a:1/TCP b:3/TCP", "10.0.0.1 | a:2/TCP")},
		{"what is invalid is kept",
			subsets("y x x !z 10.0.0.1,node= 10.0.0.1 | A:70000/HTTP", "10.0.0.1 | :0", "10.0.0.1"),
			subsets("10.0.0.1", "10.0.0.1 | :0/TCP", "x y 10.0.0.1 10.0.0.1,node= !z | A:70000/HTTP")},
	}
	for _, test := range tests {
		wantSame(t, test.reason, test.want, endpoints.Pack(test.in))
	}
}

func TestPackKeepsTheTargetsAndItsArgument(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		e := endpointstest.Endpoints().Draw(t, "e")
		original := e.DeepCopy()
		wantSame(t, "targets", targetSet(original.Subsets), targetSet(endpoints.Pack(e.Subsets)))
		wantSame(t, "argument", original, e)
	})
}

func TestPackIsCanonical(t *testing.T) {
	validOrNot := rapid.OneOf(endpointstest.Endpoints(), apitest.Any[endpoints.Endpoints]())
	rapid.Check(t, func(t *rapid.T) {
		in := validOrNot.Draw(t, "e").Subsets
		packed := endpoints.Pack(in)
		for _, same := range [][]endpoints.Subset{packed, regrouped(t, in)} {
			if again := endpoints.Pack(same); !reflect.DeepEqual(packed, again) {
				t.Fatalf("packed to\n%+v\nand to\n%+v", packed, again)
			}
		}
	})
}

func TestPackedIsValid(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		packed := endpoints.Pack(endpointstest.Endpoints().Draw(t, "e").Subsets)
		if _, err := object(packed).ByPortName(); err != nil {
			t.Fatal(err)
		}
		for _, s := range packed {
			for i, p := range s.Ports {
				if slices.ContainsFunc(s.Ports[:i], func(q endpoints.Port) bool { return p.Name == q.Name }) {
					t.Fatalf("two ports are named %q", p.Name)
				}
			}
			for _, a := range s.Addresses {
				if slices.ContainsFunc(s.NotReadyAddresses, func(b endpoints.Address) bool { return a.IP == b.IP }) {
					t.Fatalf("%s is both ready and not ready", a.IP)
				}
			}
		}
	})
}

func TestPackTellsEveryFieldOfATargetRefApart(t *testing.T) {
	s := endpoints.Subset{Addresses: []endpoints.Address{{IP: "10.0.0.1"}}}
	for i := range reflect.TypeFor[corev1.ObjectReference]().NumField() {
		ref := new(corev1.ObjectReference)
		reflect.ValueOf(ref).Elem().Field(i).SetString("x")
		s.Addresses = append(s.Addresses, endpoints.Address{IP: "10.0.0.1", TargetRef: ref})
	}
	wantSame(t, "addresses", len(s.Addresses), len(endpoints.Pack([]endpoints.Subset{s})[0].Addresses))
}

// naivePack multiplies everything out and regroups it with maps. It describes
// each subset by its targets, and leaves order to the other tests.
func naivePack(list []endpoints.Subset) map[string]bool {
	byPort := map[endpoints.Target][]endpoints.Target{}
	for t := range targetSet(list) {
		p := endpoints.Target{AddrPort: netip.AddrPortFrom(netip.Addr{}, t.AddrPort.Port()), Protocol: t.Protocol, PortName: t.PortName, AppProtocol: t.AppProtocol}
		byPort[p] = append(byPort[p], t)
	}
	ports := slices.SortedFunc(maps.Keys(byPort), comparePorts)

	type place struct {
		addresses, namesakes string
		disputed             bool
	}
	placed, earlier := map[place][]endpoints.Target{}, map[[2]string]int{}
	for _, p := range ports {
		var addresses []endpoints.Target
		for _, t := range byPort[p] {
			t.AddrPort, t.Protocol, t.PortName, t.AppProtocol = netip.AddrPortFrom(t.AddrPort.Addr(), 0), "", "", ""
			addresses = append(addresses, t)
		}
		key := describe(addresses)
		namesakes := fmt.Sprint(p.PortName == "", earlier[[2]string{key, p.PortName}])
		earlier[[2]string{key, p.PortName}]++
		for _, t := range byPort[p] {
			disputed := !t.Ready && slices.ContainsFunc(byPort[p], func(u endpoints.Target) bool { return u.Ready && u.AddrPort == t.AddrPort })
			at := place{key, namesakes, disputed}
			placed[at] = append(placed[at], t)
		}
	}
	packed := map[string]bool{}
	for _, targets := range placed {
		packed[describe(targets)] = true
	}
	return packed
}

func TestPackAgreesWithNaive(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		in := endpointstest.Endpoints().Draw(t, "e").Subsets
		want, packed := naivePack(in), endpoints.Pack(in)
		got := map[string]bool{}
		for s := range slices.Chunk(packed, 1) {
			got[describe(slices.Collect(maps.Keys(targetSet(s))))] = true
		}
		wantSame(t, "subsets", want, got)
		wantSame(t, "number of subsets", len(want), len(packed))
	})
}

// benchSubsets continues the benchmark object to n addresses.
func benchSubsets(tb testing.TB, n int) []endpoints.Subset {
	s := endpoints.Subset{Ports: recorded.Bench[endpoints.Endpoints](tb, "endpoints-100").Subsets[0].Ports}
	for i := range n {
		node := fmt.Sprintf("node-%03d", i%250)
		a := endpoints.Address{IP: fmt.Sprintf("10.244.%d.%d", i%250, i/250+2), NodeName: &node, TargetRef: &corev1.ObjectReference{
			Kind: "Pod", Namespace: "default", Name: fmt.Sprint("web-", i), UID: types.UID(fmt.Sprintf("00000000-0000-4000-8000-%012d", i)),
		}}
		if i%10 == 9 {
			s.NotReadyAddresses = append(s.NotReadyAddresses, a)
		} else {
			s.Addresses = append(s.Addresses, a)
		}
	}
	return []endpoints.Subset{s}
}

func TestPackAllocations(t *testing.T) {
	for _, n := range []int{100, 10_000} {
		in := benchSubsets(t, n)
		if got := testing.AllocsPerRun(3, func() { endpoints.Pack(in) }); got > 60 { // 39 with Go 1.26, 52 with Go 1.24
			t.Errorf("%d addresses: %v allocations, want at most 60", n, got)
		}
	}
}

func BenchmarkPack(b *testing.B) {
	for _, n := range []int{100, 10_000} {
		whole := benchSubsets(b, n)
		var scattered []endpoints.Subset // one subset for each address and port
		for ports := range slices.Chunk(whole[0].Ports, 1) {
			for a := range slices.Chunk(whole[0].Addresses, 1) {
				scattered = append(scattered, endpoints.Subset{Addresses: a, Ports: ports})
			}
			for a := range slices.Chunk(whole[0].NotReadyAddresses, 1) {
				scattered = append(scattered, endpoints.Subset{NotReadyAddresses: a, Ports: ports})
			}
		}
		for _, in := range [][]endpoints.Subset{whole, scattered} {
			b.Run(fmt.Sprintf("addresses=%d/subsets=%d", n, len(in)), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					endpoints.Pack(in)
				}
			})
		}
	}
}
