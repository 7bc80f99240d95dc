package endpoints

import "slices"

// An axis is one side of a [grid]: its addresses, or its ports. Values that
// stand on exactly the same lists form a class, and can be handled as one.
type axis[T any] struct {
	values  []*T    // distinct and sorted; of equal values, the first listed
	classes [][]int // indexes into values, ascending, in order of their first
	lists   [][]int // the given lists, as distinct indexes into classes
}

// newAxis indexes lists that lie end to end in listed and have the given lengths.
func newAxis[T any](listed []T, lengths []int, by order[T]) axis[T] {
	values, ranks := by.rank(listed)
	lists := make([][]int, len(lengths))
	for i, n := range lengths {
		lists[i], ranks = ranks[:n], ranks[n:]
	}
	classOf, count := classify(lists, len(values))

	lastList := make([]int, count) // from 1, so that 0 is none
	for i, list := range lists {
		lists[i] = list[:0]
		for _, value := range list {
			if class := classOf[value]; lastList[class] != i+1 {
				lastList[class] = i + 1
				lists[i] = append(lists[i], class)
			}
		}
	}
	classes := invert(len(values), count, func(value int) []int { return classOf[value : value+1] })
	return axis[T]{values: values, classes: classes, lists: lists}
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

// classify numbers the classes of the values 0 to n-1, in order of their lowest
// value. All start in one class, and each list splits its values off from the
// classes that they were in.
func classify(lists [][]int, n int) (classOf []int, count int) {
	classOf = make([]int, n)
	splitInto := make([]int, 1, len(lists)+1)
	for _, list := range lists {
		firstNew := len(splitInto)
		for _, value := range list {
			class := classOf[value]
			if class >= firstNew {
				continue // the list repeats the value
			}
			if splitInto[class] < firstNew {
				splitInto[class] = len(splitInto)
				splitInto = append(splitInto, 0)
			}
			classOf[value] = splitInto[class]
		}
	}

	number := make([]int, len(splitInto)) // from 1, so that 0 is none
	for value, class := range classOf {
		if number[class] == 0 {
			count++
			number[class] = count
		}
		classOf[value] = number[class] - 1
	}
	return classOf, count
}

// invert returns, for each item below items, the rows that hold it, ascending.
func invert(rows, items int, row func(int) []int) [][]int {
	counts, total := make([]int, items), 0
	for r := range rows {
		for _, item := range row(r) {
			counts[item]++
			total++
		}
	}
	inverse, room := make([][]int, items), make([]int, total)
	for item, n := range counts {
		inverse[item], room = room[:0:n], room[n:]
	}
	for r := range rows {
		for _, item := range row(r) {
			inverse[item] = append(inverse[item], r)
		}
	}
	return inverse
}
