package live

import (
	"encoding/json"
	"testing"

	"pgregory.net/rapid"
)

// examples returns n values that differ from each other, the same on every run.
func examples[T any](t *testing.T, generator *rapid.Generator[T], n int) []T {
	t.Helper()
	var values []T
	seen := map[string]bool{}
	for seed := 0; len(values) < n; seed++ {
		if seed == 2*n {
			t.Fatalf("%d seeds gave only %d different values", seed, len(values))
		}
		value := generator.Example(seed)
		if text := string(encode(t, value)); !seen[text] {
			values, seen[text] = append(values, value), true
		}
	}
	return values
}

func encode(t *testing.T, value any) []byte {
	t.Helper()
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return data
}
