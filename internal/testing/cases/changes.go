package cases

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kuberules/kuberules/internal/testing/jsontree"
)

// changes are values by their paths. A null removes.
type changes map[string]any

// apply returns a changed copy of obj. It sets a value before those inside it.
func (c changes) apply(obj jsontree.Object) (jsontree.Object, error) {
	obj = jsontree.Copy(obj)
	for _, path := range slices.Sorted(maps.Keys(c)) {
		if err := jsontree.Set(obj, jsontree.ParsePath(expandText(path, 0)), expand(c[path], 0)); err != nil {
			return nil, err
		}
	}
	return obj, nil
}

// split parts the changes whose paths start with "old." from the others.
func (c changes) split() (toOld, toNew changes) {
	toOld, toNew = changes{}, changes{}
	for path, value := range c {
		if rest, isOld := strings.CutPrefix(path, "old."); isOld {
			toOld[rest] = value
		} else {
			toNew[path] = value
		}
	}
	return toOld, toNew
}

// expand returns a copy of value with its shorthands written out. index is that of the
// innermost $times.
func expand(value any, index int64) any {
	switch value := value.(type) {
	case string:
		if offset, isNumber := strings.CutPrefix(value, "$i+"); isNumber {
			first, _ := strconv.ParseInt(offset, 10, 64)
			return first + index
		}
		return expandText(value, index)
	case []any:
		list := make([]any, len(value))
		for i, element := range value {
			list[i] = expand(element, index)
		}
		return list
	case jsontree.Object:
		if times, repeats := value["$times"].(int64); repeats {
			return repeat(value, times)
		}
		o := jsontree.Object{}
		for key, entry := range value {
			o[expandText(key, index)] = expand(entry, index)
		}
		return o
	}
	return value
}

// repeat makes a list of $of or, if there is a $key, a map.
func repeat(shorthand jsontree.Object, times int64) any {
	key, isMap := shorthand["$key"].(string)
	list, entries := []any{}, jsontree.Object{}
	for i := range times {
		list = append(list, expand(shorthand["$of"], i))
		entries[expandText(key, i)] = list[i]
	}
	if isMap {
		return entries
	}
	return list
}

var repetition = regexp.MustCompile(`<([^<>]+)\*(\d+)>`)

func expandText(text string, index int64) string {
	return repetition.ReplaceAllStringFunc(strings.ReplaceAll(text, "$i", strconv.FormatInt(index, 10)), func(match string) string {
		parts := repetition.FindStringSubmatch(match)
		count, _ := strconv.Atoi(parts[2])
		return strings.Repeat(parts[1], count)
	})
}
