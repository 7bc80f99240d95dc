package job

import (
	"math"
	"testing"

	"pgregory.net/rapid"
)

func TestParseIndexes(t *testing.T) {
	for _, test := range []struct {
		reason, text string
		completions  int
		want         string
		count        int
	}{
		{"none", "", 5, "", 0},
		{"two in a row are no range", "0-1,3,4,5", 9, "0,1,3-5", 5},
		{"those beyond completions are left out", "1,3-7,9", 5, "1,3,4", 3},
		{"a list out of order is merged", "4-6,0,2-5,x,8-7", 9, "0,2-6", 6},
		{"a long range takes no memory", "0-1999999999", math.MaxInt32, "0-1999999999", 2_000_000_000},
	} {
		if got := parseIndexes(test.text, test.completions); got.String() != test.want || got.count() != test.count {
			t.Errorf("%s: got %q with %d indexes, want %q with %d", test.reason, got, got.count(), test.want, test.count)
		}
	}
}

func TestIndexesAgreeWithAnArray(t *testing.T) {
	const size = 20
	draw := func(t *rapid.T) (set indexes, has [size]bool) {
		for range rapid.IntRange(0, 8).Draw(t, "intervals") {
			first := rapid.IntRange(0, size-1).Draw(t, "first")
			last := min(first+rapid.IntRange(0, 3).Draw(t, "more"), size-1)
			set.add(first, last)
			for i := first; i <= last; i++ {
				has[i] = true
			}
		}
		return set, has
	}
	rapid.Check(t, func(t *rapid.T) {
		a, inA := draw(t)
		b, inB := draw(t)
		shared := 0
		for i := range size {
			if a.has(i) != inA[i] || a.has(a.nextAbsent(i)) {
				t.Fatalf("%v is wrong about %d", a, i)
			}
			if inA[i] && inB[i] {
				shared++
			}
		}
		if got := a.countIn(b); got != shared {
			t.Fatalf("%v and %v share %d indexes, not %d", a, b, shared, got)
		}
	})
}
