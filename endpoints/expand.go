package endpoints

import (
	"iter"
	"math"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

// Target is one address on one port. It holds no pointers into the object that
// it came from, can be compared with ==, and can be the key of a map. A field
// that the object leaves out is zero.
type Target struct {
	// AddrPort has the IP as the server reads it: leading zeros are decimal, and
	// an IPv4-mapped address is IPv4.
	AddrPort netip.AddrPort
	// Protocol is [DefaultProtocol] for a port that names none.
	Protocol Protocol
	// Ready tells which of its subset's two lists the address is on.
	Ready bool

	// From the [Port].
	PortName, AppProtocol string

	// From the [Address].
	Hostname, NodeName string
	TargetRef          corev1.ObjectReference
}

// Expand yields one target for each address and port of each subset, without
// holding them in memory. The order is the object's: subset by subset, ready
// addresses first, and each address on all its ports. What the object repeats is
// repeated, so an address on both lists comes once ready and once not. A subset
// without ports yields nothing, and so does a nil e.
//
// Expand does not validate. Where the IP cannot be read or the port is not from
// 1 to 65535, the target's AddrPort is zero, and its IsValid method says so.
func (e *Endpoints) Expand() iter.Seq[Target] {
	return func(yield func(Target) bool) {
		if e == nil {
			return
		}
		for _, s := range e.Subsets {
			if !expand(s.Addresses, s.Ports, true, yield) || !expand(s.NotReadyAddresses, s.Ports, false, yield) {
				return
			}
		}
	}
}

func expand(addresses []Address, ports []Port, ready bool, yield func(Target) bool) bool {
	for i := range addresses {
		a := readAddress(&addresses[i])
		for _, p := range ports {
			if !yield(newTarget(a, readPort(p), ready)) {
				return false
			}
		}
	}
	return true
}

func newTarget(a address, p port, ready bool) Target {
	t := Target{
		Protocol:    p.Protocol,
		Ready:       ready,
		PortName:    p.Name,
		AppProtocol: ptr.Deref(p.AppProtocol, ""),
		Hostname:    a.Hostname,
		NodeName:    ptr.Deref(a.NodeName, ""),
		TargetRef:   a.target(),
	}
	if a.ip.IsValid() && (p.absent || isPortNumber(p.Port.Port)) {
		t.AddrPort = netip.AddrPortFrom(a.ip, uint16(p.Port.Port))
	}
	return t
}

func isPortNumber(n int32) bool { return n >= 1 && n <= math.MaxUint16 }

// ByPortName returns the ready targets of [Endpoints.Expand] under the names of
// their ports, as the API reference shows them. An unnamed port is under "".
// Each list is sorted and has no repeats, and a name with nothing ready is left
// out; a nil e gives an empty map.
//
// The error is a *field.Error for the first invalid field of the subsets.
func (e *Endpoints) ByPortName() (map[string][]netip.AddrPort, error) {
	view := map[string][]netip.AddrPort{}
	if e == nil {
		return view, nil
	}
	if err := checkSubsets(e.Subsets); err != nil {
		return nil, err
	}
	for _, g := range newGrid(e.Subsets, byIP()).groups(keepBoth) {
		for _, p := range g.ports {
			if p.absent {
				continue
			}
			for _, a := range g.ready {
				view[p.Name] = append(view[p.Name], netip.AddrPortFrom(a.ip, uint16(p.Port.Port)))
			}
		}
	}
	for name, list := range view {
		slices.SortFunc(list, netip.AddrPort.Compare)
		view[name] = slices.Compact(list)
	}
	return view, nil
}
