package endpoints

import (
	"net/netip"
	"slices"
)

// Pack returns the canonical form of subsets: ports that have the same
// addresses, with the same readiness, share a subset. The server does not do
// this; it stores subsets as they are given.
//
// The result has the same targets and the same addresses without ports, each
// once, and depends on nothing else: Pack(a) and Pack(b) are deeply equal exactly
// when [Equal](a, b). IPs are spelled canonically, protocols are filled in, and an
// empty targetRef is dropped. Addresses are sorted by IP, and ports by name.
// Subsets without addresses give nil.
//
// Valid subsets stay valid, also by the API reference's stricter rules. So a
// port without a name has a subset to itself, no subset has two ports of one
// name, and a not-ready address whose IP is also ready moves to a subset of its
// own. An invalid address or port is kept, for validation to find.
//
// The result can be larger than the argument: a port that has one address more
// than its neighbours needs its own copy of all the others.
//
// The argument is not changed. The result shares its pointers (NodeName,
// TargetRef, AppProtocol), and subsets of the result that differ only in their
// ports share their lists of addresses.
func Pack(subsets []Subset) []Subset {
	var packed []Subset
	for _, g := range newGrid(subsets, byAllFields()).groups(keepBoth) {
		undisputed, disputed := splitDisputed(g.ready, g.notReady)
		ready, notReady, apart := canonical(g.ready), canonical(undisputed), canonical(disputed)
		for _, ports := range separateNames(g.ports) {
			packed = append(packed, Subset{Addresses: ready, NotReadyAddresses: notReady, Ports: ports})
			if apart != nil {
				packed = append(packed, Subset{NotReadyAddresses: apart, Ports: slices.Clone(ports)})
			}
		}
	}
	return packed
}

// splitDisputed parts the not-ready addresses by whether their IP is also among
// the ready ones, which are sorted. It reuses notReady.
func splitDisputed(ready, notReady []*address) (undisputed, disputed []*address) {
	undisputed = notReady[:0]
	for _, a := range notReady {
		_, found := slices.BinarySearchFunc(ready, a.ip, func(r *address, ip netip.Addr) int { return r.ip.Compare(ip) })
		if found && a.ip.IsValid() {
			disputed = append(disputed, a)
		} else {
			undisputed = append(undisputed, a)
		}
	}
	return undisputed, disputed
}

func canonical(addresses []*address) []Address {
	if len(addresses) == 0 {
		return nil
	}
	out := make([]Address, len(addresses))
	for i, a := range addresses {
		out[i] = a.canonical()
	}
	return out
}

// separateNames deals sorted ports into the fewest lists in which no name is
// repeated and an unnamed port is alone. The absent port gives a nil list.
func separateNames(ports []*port) [][]Port {
	var lists [][]Port
	for ; len(ports) > 0 && ports[0].Name == ""; ports = ports[1:] {
		if ports[0].absent {
			lists = append(lists, nil)
		} else {
			lists = append(lists, []Port{ports[0].Port})
		}
	}
	firstNamed, next := len(lists), 0
	for i, p := range ports {
		if i == 0 || p.Name != ports[i-1].Name {
			next = firstNamed
		}
		if next == len(lists) {
			lists = append(lists, nil)
		}
		lists[next] = append(lists[next], p.Port)
		next++
	}
	return lists
}
