package statefulsettest

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"pgregory.net/rapid"
)

// Everything here shrinks towards its first choice, false, nil or empty.

func oneOf[T any](t *rapid.T, label string, values ...T) T {
	return values[rapid.IntRange(0, len(values)-1).Draw(t, label)]
}

func coin(t *rapid.T, label string) bool { return rapid.Bool().Draw(t, label) }

// sometimes is true one time in four.
func sometimes(t *rapid.T, label string) bool { return coin(t, label) && coin(t, label+", again") }

// optional is nil one time in four, and otherwise points to one of values.
func optional[T any](t *rapid.T, label string, values ...T) *T {
	if !coin(t, label) && !coin(t, label+", again") {
		return nil
	}
	value := oneOf(t, label, values...)
	return &value
}

// maybe is build's result one time in four, and otherwise the zero value.
func maybe[T any](t *rapid.T, label string, build func(*rapid.T) T) (value T) {
	if sometimes(t, label) {
		return build(t)
	}
	return value
}

// subset picks from least to four of values, in any order. None gives nil.
func subset[T any](t *rapid.T, label string, least int, values ...T) (picked []T) {
	if len(values) == 0 {
		return nil
	}
	indexes := rapid.SliceOfNDistinct(rapid.IntRange(0, len(values)-1), least, min(len(values), 4), rapid.ID)
	for _, i := range indexes.Draw(t, label) {
		picked = append(picked, values[i])
	}
	return picked
}

func dnsLabel(t *rapid.T, label string, longest int) string {
	random := rapid.StringMatching(fmt.Sprintf("[a-z0-9]([a-z0-9-]{0,%d}[a-z0-9])?", longest-2)).Draw(t, label)
	return oneOf(t, label, "web", random, "db-1", "0", strings.Repeat("n", longest))
}

func labels(t *rapid.T, least int) map[string]string {
	return stringMap(t, subset(t, "labels", least, "app", "tier", "app.kubernetes.io/name", "example.com/A_b.c", strings.Repeat("k", 63)),
		"web", "", "v1.2_B-3", "true", "007", strings.Repeat("v", 63))
}

func annotations(t *rapid.T) map[string]string {
	return stringMap(t, subset(t, "annotations", 0, "note", "example.com/checksum", "Example.com/Owner"),
		"", "text", `{"a": [1, null]}`, "two\nlines: é <&> #")
}

func stringMap(t *rapid.T, keys []string, values ...string) map[string]string {
	if len(keys) == 0 {
		return nil
	}
	m := make(map[string]string, len(keys))
	for _, key := range keys {
		m[key] = oneOf(t, key, values...)
	}
	return m
}

func quantity(t *rapid.T, label string, spellings ...string) resource.Quantity {
	return resource.MustParse(oneOf(t, label, spellings...))
}
