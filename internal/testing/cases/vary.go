package cases

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/kuberules/kuberules/internal/testing/jsontree"
	"github.com/kuberules/kuberules/internal/testing/recorded"
)

// varied returns, by name, the cases that change each field of b in turn.
func (b *base) varied(op string) (map[string]changes, error) {
	all := map[string]changes{}
	visit := func(path jsontree.Path, value any) bool {
		if slices.Contains(b.Except, path.String()) {
			return false
		}
		all[path.String()+" removed"] = changes{path.String(): nil}
		for _, other := range others(value, op == recorded.Update) {
			all[fmt.Sprintf("%s = %s", path, jsontree.Text(other))] = changes{path.String(): other}
		}
		if list, _ := value.([]any); len(list) > 0 {
			all[path.String()+" repeats its first"] = changes{path.To(strconv.Itoa(len(list))).String(): list[0]}
		}
		return true
	}
	for _, root := range b.Vary[op] {
		path := jsontree.ParsePath(root)
		value := jsontree.Get[any](b.Object, path...)
		if value == nil {
			return nil, fmt.Errorf("base %q has nothing to vary at %s", b.Name, root)
		}
		if visit(path, value) {
			jsontree.Walk(value, path, visit)
		}
	}
	return all, nil
}

// others returns what to put in place of a value. An update gets only one that is
// likely to be valid, which shows whether the field may change.
func others(value any, isUpdate bool) []any {
	switch value := value.(type) {
	case bool:
		return []any{!value}
	case int64:
		if isUpdate {
			return []any{value + 1}
		}
		return []any{int64(-1), int64(0), int64(1<<31 - 1)}
	case string:
		if isUpdate {
			return []any{value + "0"}
		}
		return []any{"", "Not valid!", "<a*254>"}
	}
	return nil
}
