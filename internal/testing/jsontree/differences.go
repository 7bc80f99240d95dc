package jsontree

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
)

// Difference is a place where two trees differ. A value that is absent is nil.
type Difference struct {
	Path     Path
	From, To any
}

func (d Difference) String() string {
	return fmt.Sprintf("%s: %.300s -> %.300s", d.Path, Text(d.From), Text(d.To))
}

// Differences returns the innermost places where two trees differ, in a fixed order.
// Lists of different lengths differ as a whole.
func Differences(from, to any) []Difference { return differences(nil, from, to) }

func differences(path Path, from, to any) (found []Difference) {
	if reflect.DeepEqual(from, to) {
		return nil
	}
	switch from := from.(type) {
	case Object:
		if to, ok := to.(Object); ok {
			both := maps.Clone(from)
			maps.Copy(both, to)
			for _, key := range slices.Sorted(maps.Keys(both)) {
				found = append(found, differences(path.To(key), from[key], to[key])...)
			}
			return found
		}
	case []any:
		if to, ok := to.([]any); ok && len(from) == len(to) {
			for i := range from {
				found = append(found, differences(path.To(strconv.Itoa(i)), from[i], to[i])...)
			}
			return found
		}
	}
	return []Difference{{path, from, to}}
}
