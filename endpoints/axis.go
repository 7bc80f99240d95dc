package endpoints

import "slices"

// An axis is one side of a [grid]: its addresses, or its ports. Values that stand on
// exactly the same lists form a class, and can be handled as one.
//
// For the lists [a b c] and [c d b], the values are a b c d, the classes are {a},
// {b c} and {d}, and the lists become [{a} {b c}] and [{b c} {d}].
type axis[T any] struct {
	values  []*T    // distinct and sorted; of equal values, the first listed
	classes [][]int // the values of each class, ascending; in order of their first value
	lists   [][]int // the classes of each list, ascending
}

// newAxis indexes lists that lie end to end in listed and have the given lengths.
func newAxis[T any](listed []T, lengths []int, by order[T]) axis[T] {
	values, ranks := by.rank(listed)
	lists := cut(ranks, lengths)

	p := newPartition(len(values), len(lists))
	for _, list := range lists {
		p.separate(list)
	}
	classOf, count := p.finish()

	for i, list := range lists {
		lists[i] = toClasses(list, classOf)
	}
	classes := invert(len(values), count, func(value int) []int { return classOf[value : value+1] })
	return axis[T]{values: values, classes: classes, lists: lists}
}

// toClasses turns a list of values into that of their classes, in place.
func toClasses(list, classOf []int) []int {
	for i, value := range list {
		list[i] = classOf[value]
	}
	slices.Sort(list)
	return slices.Compact(list)
}

// members returns the values of some distinct classes, in order.
func (x *axis[T]) members(classes []int) []*T {
	n := 0
	for _, class := range classes {
		n += len(x.classes[class])
	}
	indexes := make([]int, 0, n)
	for _, class := range classes {
		indexes = append(indexes, x.classes[class]...)
	}
	slices.Sort(indexes)
	members := make([]*T, n)
	for i, index := range indexes {
		members[i] = x.values[index]
	}
	return members
}

// invert returns, for each item from 0 to items-1, the rows that hold it, ascending.
func invert(rows, items int, row func(int) []int) [][]int {
	counts, total := make([]int, items), 0
	for r := range rows {
		for _, item := range row(r) {
			counts[item]++
			total++
		}
	}
	inverse := cut(make([]int, total), counts) // one allocation serves all items
	for item := range inverse {
		inverse[item] = inverse[item][:0]
	}
	for r := range rows {
		for _, item := range row(r) {
			inverse[item] = append(inverse[item], r)
		}
	}
	return inverse
}

// cut divides all into consecutive parts of the given lengths.
func cut(all, lengths []int) [][]int {
	parts := make([][]int, len(lengths))
	for i, n := range lengths {
		parts[i], all = all[:n:n], all[n:]
	}
	return parts
}
