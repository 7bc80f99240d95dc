package bundle

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kuberules/kuberules/internal/codec/decode"
	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/value/spelling"
)

// unknownField returns the message for a field that the server drops from an object of a kind.
func unknownField(kind *kinds.Kind, on *feature.Set, path string) string {
	steps := strings.Split(path, ".")
	name, parent := steps[len(steps)-1], steps[:len(steps)-1]
	for i := range parent {
		parent[i], _, _ = strings.Cut(parent[i], "[")
	}
	here := fieldsAt(kind, on, parent)

	near, isNear := spelling.Nearest(name, here)
	switch {
	case len(parent) > 1 && parent[0] == "metadata" && strings.Contains(name, "/"):
		return "the field is unknown, and the server drops it: it belongs under labels or annotations"
	case !kind.Is(kinds.Custom) && (len(here) == 0 || slices.Contains(here, name)):
		return "the field is unknown to this release, and the server drops it: remove it"
	case isNear:
		return fmt.Sprintf("the field is unknown, and the server drops it: did you mean %q?", near)
	case len(parent) > 0 && slices.Contains(fieldsAt(kind, on, parent[:len(parent)-1]), name):
		return "the field is unknown here, and the server drops it: it belongs one level up"
	}
	return "the field is unknown, and the server drops it: correct its name or its indentation, or remove it"
}

// fieldsAt returns the sorted names of the fields of the object at path, which has no list indexes.
func fieldsAt(kind *kinds.Kind, on *feature.Set, path []string) []string {
	if kind.Schema != nil && (len(path) == 0 || path[0] != "metadata") {
		return kind.Schema.Fields(on, path)
	}
	return decode.FieldsAt(kind.Type, path)
}
