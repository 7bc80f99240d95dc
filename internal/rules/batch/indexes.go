package batch

import (
	"strconv"
	"strings"

	"github.com/kuberules/kuberules/internal/report"
)

// interval is the indexes from first to last, inclusive.
type interval struct{ first, last int }

// parseInterval reads "3" or "3-5", and reports whether all its indexes are below completions.
func parseInterval(text string, completions int32) (interval, bool) {
	from, to, isRange := strings.Cut(text, "-")
	first, err := strconv.Atoi(from)
	last := first
	if err == nil && isRange {
		last, err = strconv.Atoi(to)
	}
	return interval{first, last}, err == nil && (first < last || !isRange) && last < int(completions)
}

// indexes checks a list such as "1,3-5,7". It returns how many indexes that is, or 0 for a wrong one.
func indexes(c *report.Collector, p *report.Path, text string, completions int32) int {
	if text == "" {
		return 0
	}
	count, previous := 0, -1
	for _, part := range strings.Split(text, ",") { // under Go 1.24 an iterator would move p to the heap
		next, ok := parseInterval(part, completions)
		if !ok || next.first <= previous {
			c.Invalid(p, part, `list indexes below completions, %d, in rising order, as in "1,3-5,7"`, completions)
			return 0
		}
		count, previous = count+next.last-next.first+1, next.last
	}
	return count
}

// sharedIndex returns an index that two rising lists both have. It passes over what it cannot read.
func sharedIndex(a, b string, completions int32) (index int, found bool) {
	left, right := intervals(a, completions), intervals(b, completions)
	for len(left) > 0 && len(right) > 0 {
		switch {
		case left[0].last < right[0].first:
			left = left[1:]
		case right[0].last < left[0].first:
			right = right[1:]
		default:
			return max(left[0].first, right[0].first), true
		}
	}
	return 0, false
}

func intervals(text string, completions int32) []interval {
	var list []interval
	for part := range strings.SplitSeq(text, ",") {
		if next, ok := parseInterval(part, completions); ok {
			list = append(list, next)
		}
	}
	return list
}
