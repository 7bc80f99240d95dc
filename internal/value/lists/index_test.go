package lists

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestIndexAgreesWithASearch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		letter := rapid.StringMatching("[a-t]")
		size := rapid.IntRange(0, 40).Draw(t, "size")
		list, key := rapid.SliceOfN(letter, size, size).Draw(t, "list"), letter.Draw(t, "key")
		var want *string
		if i := slices.Index(list, key); i >= 0 {
			want = &list[i]
		}
		if index := IndexOf(list); index.Find(key) != want {
			t.Fatalf("Find(%q) in %q is not the first such element", key, list)
		}
	})
}
