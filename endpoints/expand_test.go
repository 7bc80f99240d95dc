package endpoints_test

import (
	"net/netip"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"pgregory.net/rapid"

	"github.com/kuberules/kuberules/endpoints"
	"github.com/kuberules/kuberules/endpoints/endpointstest"
)

func target(name, addrPort string, ready bool) endpoints.Target {
	return endpoints.Target{AddrPort: netip.MustParseAddrPort(addrPort), Protocol: endpoints.TCP, Ready: ready, PortName: name}
}

func TestExpand(t *testing.T) {
	unreadable := endpoints.Target{Protocol: endpoints.TCP, Ready: true}
	tests := []struct {
		reason string
		in     []endpoints.Subset
		want   []endpoints.Target
	}{
		{"no subsets", nil, nil},
		{"no ports, no product", subsets("10.0.0.1"), nil},
		{"the reference's mysvc", subsets("10.10.1.1 10.10.2.2 | a:8675 b:309", "10.10.3.3 | a:93 b:76"), []endpoints.Target{
			target("a", "10.10.1.1:8675", true), target("b", "10.10.1.1:309", true),
			target("a", "10.10.2.2:8675", true), target("b", "10.10.2.2:309", true),
			target("a", "10.10.3.3:93", true), target("b", "10.10.3.3:76", true),
		}},
		{"the reference's address that is ready on one port only", subsets("10.0.0.1 | a:1", "!10.0.0.1 | b:2"), []endpoints.Target{
			target("a", "10.0.0.1:1", true), target("b", "10.0.0.1:2", false),
		}},
		{"repeats are kept, ready first", subsets("!10.0.0.1 10.0.0.1 10.0.0.1 | :80"), []endpoints.Target{
			target("", "10.0.0.1:80", true), target("", "10.0.0.1:80", true), target("", "10.0.0.1:80", false),
		}},
		{"IPs are read as the server does", subsets("010.0.0.1 ::ffff:10.0.0.2 FD00::01 | :65535"), []endpoints.Target{
			target("", "10.0.0.1:65535", true), target("", "10.0.0.2:65535", true), target("", "[fd00::1]:65535", true),
		}},
		{"every field", subsets("10.0.0.1,hostname=h,node=n,target=p/u | dns:53/UDP/domain"), []endpoints.Target{{
			AddrPort: netip.MustParseAddrPort("10.0.0.1:53"), Protocol: endpoints.UDP, Ready: true, PortName: "dns", AppProtocol: "domain",
			Hostname: "h", NodeName: "n", TargetRef: corev1.ObjectReference{Name: "p", UID: "u"},
		}}},
		{"no number is made up for what is invalid", subsets("10.0.0.300 | :80", "10.0.0.1 | :65616 :0 :-1"),
			[]endpoints.Target{unreadable, unreadable, unreadable, unreadable}},
	}
	for _, test := range tests {
		wantSame(t, test.reason, test.want, slices.Collect(object(test.in).Expand()))
	}
}

func TestExpandStopsWhenAsked(t *testing.T) {
	e := object(subsets("10.0.0.1 !10.0.0.2 | a:1 b:2", "10.0.0.3 | a:1"))
	for stop := 1; stop <= 5; stop++ {
		calls := 0
		e.Expand()(func(endpoints.Target) bool { calls++; return calls < stop })
		wantSame(t, "calls", stop, calls)
	}
}

func TestExpandAllocatesNothingForATarget(t *testing.T) {
	e, count := object([]endpoints.Subset{product(100, 100)}), 0
	allocations := testing.AllocsPerRun(1, func() {
		count = 0
		for range e.Expand() {
			count++
		}
	})
	if count != 100*100 || allocations > 3 {
		t.Errorf("%d targets in %v allocations", count, allocations)
	}
}

func TestByPortNameOfTheReference(t *testing.T) {
	got, err := object(subsets("10.10.1.1 10.10.2.2 | a:8675 b:309")).ByPortName()
	if err != nil {
		t.Fatal(err)
	}
	at := netip.MustParseAddrPort
	wantSame(t, "view", map[string][]netip.AddrPort{
		"a": {at("10.10.1.1:8675"), at("10.10.2.2:8675")},
		"b": {at("10.10.1.1:309"), at("10.10.2.2:309")},
	}, got)
}

func TestByPortNameHasTheReadyTargets(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		e := endpointstest.Endpoints().Draw(t, "e")
		want := map[string][]netip.AddrPort{}
		for target := range e.Expand() {
			if list := want[target.PortName]; target.Ready && !slices.Contains(list, target.AddrPort) {
				want[target.PortName] = slices.SortedFunc(slices.Values(append(list, target.AddrPort)), netip.AddrPort.Compare)
			}
		}
		got, err := e.ByPortName()
		if err != nil {
			t.Fatal(err)
		}
		wantSame(t, "view", want, got)
	})
}
