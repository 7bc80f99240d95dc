package endpoints

import (
	"encoding/binary"
	"slices"
)

// A grid is the product of addresses and ports that some subsets stand for,
// held without multiplying it out. Its rows and columns are classes, so one
// subset is a cell or two however large it is.
type grid struct {
	addresses axis[address] // list 2i is the ready addresses of subset i, 2i+1 the others
	ports     axis[port]    // list i is the ports of subset i
	subsetsOf [][]int       // for each class of ports, the subsets that have it
}

// newGrid indexes subsets. Addresses that compare equal count as one.
func newGrid(subsets []Subset, by order[address]) *grid {
	addressCount, portCount := 0, 0
	addressLengths, portLengths := make([]int, 2*len(subsets)), make([]int, len(subsets))
	for i, s := range subsets {
		addressLengths[2*i], addressLengths[2*i+1] = len(s.Addresses), len(s.NotReadyAddresses)
		addressCount += len(s.Addresses) + len(s.NotReadyAddresses)
		portLengths[i] = max(len(s.Ports), 1)
		portCount += portLengths[i]
	}

	addresses, ports := make([]address, 0, addressCount), make([]port, 0, portCount)
	for _, s := range subsets {
		for _, list := range [][]Address{s.Addresses, s.NotReadyAddresses} {
			for i := range list {
				addresses = append(addresses, readAddress(&list[i]))
			}
		}
		for _, p := range s.Ports {
			ports = append(ports, readPort(p))
		}
		if len(s.Ports) == 0 {
			ports = append(ports, port{absent: true})
		}
	}

	g := &grid{
		addresses: newAxis(addresses, addressLengths, by),
		ports:     newAxis(ports, portLengths, order[port]{compare: comparePorts}),
	}
	g.subsetsOf = invert(len(subsets), len(g.ports.classes), func(i int) []int { return g.ports.lists[i] })
	return g
}

// A listing says on which lists an address stands for some port.
type listing uint8

const (
	listedReady listing = 1 << iota
	listedNotReady
)

// A column holds the addresses of some subsets. It is filled again for each
// class of ports, at the cost of what it holds and not of the whole grid.
type column struct {
	listings []listing // for each class of addresses
	classes  []int     // those with a listing, in no order
}

func (g *grid) newColumn() column {
	n := len(g.addresses.classes)
	return column{listings: make([]listing, n), classes: make([]int, 0, n)}
}

// fill replaces what c holds with the addresses of the given subsets.
func (g *grid) fill(c *column, subsets []int) {
	for _, class := range c.classes {
		c.listings[class] = 0
	}
	c.classes = c.classes[:0]
	for _, subset := range subsets {
		c.add(g.addresses.lists[2*subset], listedReady)
		c.add(g.addresses.lists[2*subset+1], listedNotReady)
	}
}

func (c *column) add(classes []int, as listing) {
	for _, class := range classes {
		if c.listings[class] == 0 {
			c.classes = append(c.classes, class)
		}
		c.listings[class] |= as
	}
}

// with returns the classes that have the given listing.
func (c *column) with(as listing) []int {
	var classes []int
	for _, class := range c.classes {
		if c.listings[class]&as != 0 {
			classes = append(classes, class)
		}
	}
	return classes
}

// A group is all the ports that have the same addresses with the same readiness.
type group struct {
	ready, notReady []*address
	ports           []*port
}

// What [grid.groups] does with an address that is both ready and not ready on a port.
type conflictRule int

const (
	keepBoth conflictRule = iota
	notReadyWins
)

// groups returns the groups that have addresses, in order of their first port.
// Each list in a group is sorted.
func (g *grid) groups(rule conflictRule) []group {
	var (
		groups      []group
		portClasses [][]int // of each group
		byAddresses = map[string]int{}
		key         []byte
		c           = g.newColumn()
	)
	for portClass, subsets := range g.subsetsOf {
		g.fill(&c, subsets)
		if len(c.classes) == 0 {
			continue
		}
		slices.Sort(c.classes)
		key = key[:0]
		for _, class := range c.classes {
			if rule == notReadyWins && c.listings[class]&listedNotReady != 0 {
				c.listings[class] = listedNotReady
			}
			key = binary.AppendUvarint(key, uint64(class)<<2|uint64(c.listings[class]))
		}
		if i, ok := byAddresses[string(key)]; ok {
			portClasses[i] = append(portClasses[i], portClass)
			continue
		}
		byAddresses[string(key)] = len(groups)
		portClasses = append(portClasses, []int{portClass})
		groups = append(groups, group{
			ready:    g.addresses.members(c.with(listedReady)),
			notReady: g.addresses.members(c.with(listedNotReady)),
		})
	}
	for i := range groups {
		groups[i].ports = g.ports.members(portClasses[i])
	}
	return groups
}
