package job

import (
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"
)

// indexes is a set of completion indexes, as rising intervals that do not touch. A valid Job
// can name billions of them in a few characters.
type indexes []interval

// interval includes both of its ends.
type interval struct{ first, last int }

// parseIndexes reads a list such as "1,3-5", and leaves out those that are not below completions.
func parseIndexes(text string, completions int) (set indexes) {
	for part := range strings.SplitSeq(text, ",") {
		from, to, isRange := strings.Cut(part, "-")
		first, err := strconv.Atoi(from)
		last := first
		if isRange {
			last, _ = strconv.Atoi(to)
		}
		if last = min(last, completions-1); err == nil && first <= last {
			set.add(first, last)
		}
	}
	return set
}

// overlapping returns the bounds of the intervals that have an index from first to last.
func (set indexes) overlapping(first, last int) (from, to int) {
	return sort.Search(len(set), func(i int) bool { return set[i].last >= first }), sort.Search(len(set), func(i int) bool { return set[i].first > last })
}

func (set *indexes) add(first, last int) {
	from, to := set.overlapping(first-1, last+1)
	if from < to {
		first, last = min(first, (*set)[from].first), max(last, (*set)[to-1].last)
	}
	*set = slices.Replace(*set, from, to, interval{first, last})
}

func (set indexes) has(index int) bool { return set.nextAbsent(index) != index }

// nextAbsent returns the lowest index from index on that the set lacks.
func (set indexes) nextAbsent(index int) int {
	if from, to := set.overlapping(index, index); from < to {
		return set[from].last + 1
	}
	return index
}

func (set indexes) count() int { return set.countIn(set) }

// countIn returns how many of the indexes other has too.
func (set indexes) countIn(other indexes) (n int) {
	for _, own := range set {
		from, to := other.overlapping(own.first, own.last)
		for _, theirs := range other[from:to] {
			n += min(own.last, theirs.last) - max(own.first, theirs.first) + 1
		}
	}
	return n
}

// String writes three or more indexes in a row as a range.
func (set indexes) String() string {
	parts := make([]string, len(set))
	for i, part := range set {
		switch part.last - part.first {
		case 0:
			parts[i] = strconv.Itoa(part.first)
		case 1:
			parts[i] = fmt.Sprintf("%d,%d", part.first, part.last)
		default:
			parts[i] = fmt.Sprintf("%d-%d", part.first, part.last)
		}
	}
	return strings.Join(parts, ",")
}
