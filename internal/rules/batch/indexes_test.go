package batch

import (
	"testing"

	"github.com/kuberules/kuberules/internal/report"
)

func TestIndexes(t *testing.T) {
	const wrong = -1
	for text, want := range map[string]int{
		"": 0, "7": 1, "0,2-4,7": 5,
		"8": wrong, "-1": wrong, "1,1": wrong, "2-2": wrong, "1-3,3": wrong, "1-2-3": wrong, "1,": wrong, "0-99999999999999999999": wrong,
	} {
		var c report.Collector
		got := indexes(&c, nil, text, 8)
		if len(c.Errors) > 0 {
			got = wrong
		}
		if got != want {
			t.Errorf("%q: got %d, want %d", text, got, want)
		}
	}
}

func TestSharedIndex(t *testing.T) {
	for _, test := range []struct {
		reason, a, b string
		index        int
		found        bool
	}{
		{"lists may interleave", "0,2-3", "1,4", 0, false},
		{"the first shared index is named", "0,3-6", "1,4-5", 4, true},
		{"a part that cannot be read hides no other", "x,5", "5", 5, true},
	} {
		if index, found := sharedIndex(test.a, test.b, 8); index != test.index || found != test.found {
			t.Errorf("%s: got %d, %t", test.reason, index, found)
		}
	}
}
