package endpoints

import "slices"

// An order sorts values, and says which are the same.
type order[T any] struct {
	compare func(a, b *T) int
	// key, if set, is a shortcut: a value with a lower key must compare lower.
	// Sorting plain numbers is several times faster than calling compare.
	key func(*T) uint32
}

// rank returns the distinct values in order, and the place of each listed value
// among them. Of equal values, it returns the first listed.
func (o order[T]) rank(listed []T) (values []*T, ranks []int) {
	sorted := o.sort(listed)
	values, ranks = make([]*T, 0, len(listed)), make([]int, len(listed))
	var first entry // of the current run of equal values
	for n, e := range sorted {
		value := &listed[e.index()]
		switch {
		case n == 0 || e.key() != first.key() || o.compare(&listed[first.index()], value) != 0:
			first, values = e, append(values, value)
		case e.index() < first.index():
			first, values[len(values)-1] = e, value
		}
		ranks[e.index()] = len(values) - 1
	}
	return values, ranks
}

// An entry is a value's key above its index, so that entries sort by key.
type entry uint64

func (e entry) key() uint32   { return uint32(e >> 32) }
func (e entry) index() uint32 { return uint32(e) }

// sort goes by key, and calls compare only where keys tie.
func (o order[T]) sort(listed []T) []entry {
	entries := make([]entry, len(listed))
	for i := range entries {
		entries[i] = entry(i)
		if o.key != nil {
			entries[i] |= entry(o.key(&listed[i])) << 32
		}
	}
	slices.Sort(entries)

	compare := func(a, b entry) int { return o.compare(&listed[a.index()], &listed[b.index()]) }
	for rest := entries; len(rest) > 0; {
		ties := 1
		for ties < len(rest) && rest[ties].key() == rest[0].key() {
			ties++
		}
		if ties > 1 {
			slices.SortFunc(rest[:ties], compare)
		}
		rest = rest[ties:]
	}
	return entries
}
