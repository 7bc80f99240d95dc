package endpoints_test

import (
	"cmp"
	"fmt"
	"maps"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/kuberules/kuberules/endpoints"
	"github.com/kuberules/kuberules/endpoints/endpointstest"
)

func TestDiff(t *testing.T) {
	type targets = []endpoints.Target
	ready, notReady := target("a", "10.0.0.1:1", true), target("a", "10.0.0.1:1", false)
	moved := ready
	moved.NodeName = "n"
	tests := []struct {
		reason        string
		before, after []endpoints.Subset
		want          endpoints.Changes
	}{
		{"nil and empty", nil, []endpoints.Subset{}, endpoints.Changes{}},
		{"order, grouping, repeats and spelling",
			subsets("10.0.0.1 10.0.0.2 | a:1 b:2"), subsets("10.0.0.2 010.0.0.1 | b:2/TCP", "10.0.0.2 10.0.0.1 10.0.0.1 | a:1"), endpoints.Changes{}},
		{"added", nil, subsets("10.0.0.1 | a:1"), endpoints.Changes{Added: targets{ready}}},
		{"removed", subsets("!10.0.0.1 | a:1"), nil, endpoints.Changes{Removed: targets{notReady}}},
		{"no longer ready", subsets("10.0.0.1 | a:1"), subsets("!10.0.0.1 | a:1"), endpoints.Changes{Readiness: targets{notReady}}},
		{"on the second list too", subsets("10.0.0.1 | a:1"), subsets("10.0.0.1 !10.0.0.1 | a:1"), endpoints.Changes{Added: targets{notReady}}},
		{"on another node", subsets("10.0.0.1 | a:1"), subsets("10.0.0.1,node=n | a:1"),
			endpoints.Changes{Added: targets{moved}, Removed: targets{ready}}},
		{"an address without ports", nil, subsets("10.0.0.1"),
			endpoints.Changes{Added: targets{{AddrPort: netip.MustParseAddrPort("10.0.0.1:0"), Ready: true}}}},
	}
	for _, test := range tests {
		got, err := endpoints.Diff(test.before, test.after)
		if err != nil {
			t.Fatal(err)
		}
		wantSame(t, test.reason, test.want, got)
		wantSame(t, test.reason+": Equal", reflect.ValueOf(test.want).IsZero(), endpoints.Equal(test.before, test.after))
	}
}

func TestEqualComparesInvalidTextAsWritten(t *testing.T) {
	for _, pair := range [][2]string{{"x | a:1", "y | a:1"}, {"10.0.0.1 | a:80", "10.0.0.1 | a:65616"}, {"10.0.0.1", "10.0.0.1 | :0"}} {
		if a, b := subsets(pair[0]), subsets(pair[1]); endpoints.Equal(a, b) || !endpoints.Equal(b, b) {
			t.Errorf("%q and %q must each equal only itself", pair[0], pair[1])
		}
	}
}

func comparePorts(a, b endpoints.Target) int {
	return cmp.Or(cmp.Compare(a.PortName, b.PortName), cmp.Compare(a.AddrPort.Port(), b.AddrPort.Port()),
		cmp.Compare(a.Protocol, b.Protocol), cmp.Compare(a.AppProtocol, b.AppProtocol))
}

// describe returns a text that does not depend on the order of targets.
func describe(targets []endpoints.Target) string {
	var lines []string
	for _, t := range targets {
		lines = append(lines, fmt.Sprintf("%+v", t))
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

func naiveDiff(before, after map[endpoints.Target]bool) (c endpoints.Changes) {
	flipped := func(t endpoints.Target) endpoints.Target { t.Ready = !t.Ready; return t }
	for t := range after {
		switch {
		case before[t]:
		case before[flipped(t)] && !after[flipped(t)]:
			c.Readiness = append(c.Readiness, t)
		default:
			c.Added = append(c.Added, t)
		}
	}
	for t := range before {
		if !after[t] && !slices.Contains(c.Readiness, flipped(t)) {
			c.Removed = append(c.Removed, t)
		}
	}
	return c
}

// edited regroups list, then drops some subsets and swaps the two address lists of others.
func edited(t *rapid.T, list []endpoints.Subset) (out []endpoints.Subset) {
	for _, s := range regrouped(t, list) {
		switch rapid.IntRange(0, 4).Draw(t, "edit") {
		case 3:
			s.Addresses, s.NotReadyAddresses = s.NotReadyAddresses, s.Addresses
		case 4:
			continue
		}
		out = append(out, s)
	}
	return out
}

func TestDiffAndEqualAgreeWithNaive(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		base := endpointstest.Endpoints().Draw(t, "e").Subsets
		before, after := edited(t, base), edited(t, base)
		got, err := endpoints.Diff(before, after)
		if err != nil {
			t.Fatal(err)
		}
		want := naiveDiff(targetSet(before), targetSet(after))
		wantSame(t, "added", describe(want.Added), describe(got.Added))
		wantSame(t, "removed", describe(want.Removed), describe(got.Removed))
		wantSame(t, "readiness", describe(want.Readiness), describe(got.Readiness))
		for _, list := range [][]endpoints.Target{got.Added, got.Removed, got.Readiness} {
			if !slices.IsSortedFunc(list, func(a, b endpoints.Target) int { return cmp.Or(comparePorts(a, b), a.AddrPort.Compare(b.AddrPort)) }) {
				t.Errorf("not sorted: %+v", list)
			}
		}

		equal := maps.Equal(targetSet(before), targetSet(after))
		wantSame(t, "Equal", equal, endpoints.Equal(before, after))
		wantSame(t, "packed alike", equal, reflect.DeepEqual(endpoints.Pack(before), endpoints.Pack(after)))
	})
}
