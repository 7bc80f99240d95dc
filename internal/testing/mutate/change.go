package mutate

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/kuberules/kuberules/internal/testing/jsontree"
)

type random struct {
	*rand.Rand
	*Mutator
}

func pick[T any](r random, from []T) T { return from[r.IntN(len(from))] }

func (r random) oneIn(n int) bool { return r.IntN(n) == 0 }

// change returns value after one change somewhere in it, or nil to remove it. It may
// change value in place.
func (r random) change(at member, value any) any {
	switch value := value.(type) {
	case nil:
		return r.fresh(at, 0)
	case jsontree.Object:
		switch {
		case r.oneIn(12 + at.leaves/4):
			return nil
		case r.oneIn(8):
			return r.cross(value, r.fresh(at, 0))
		case at.isMap():
			return r.changeMap(at, value)
		}
		return r.changeMember(at.members, value)
	case []any:
		return r.changeList(at, value)
	}
	return r.changePlain(at, value)
}

// changeMember prefers the members that are set, and those with much in them.
func (r random) changeMember(members []member, obj jsontree.Object) jsontree.Object {
	var chosen member
	total := 0
	for _, m := range members {
		weight := 2 + min(m.leaves/8, 4)
		switch {
		case m.Type == metadataType:
			weight = 3
		case obj[m.key] != nil:
			weight = 5 + min(m.leaves/4, 30)
		}
		if total += weight; r.IntN(total) < weight {
			chosen = m
		}
	}
	if total > 0 {
		put(obj, chosen.key, r.change(chosen, obj[chosen.key]))
	}
	return obj
}

func put(obj jsontree.Object, key string, value any) {
	if obj[key] = value; value == nil {
		delete(obj, key)
	}
}

func (r random) changeMap(at member, entries jsontree.Object) any {
	key := r.key(at)
	if len(entries) > 0 && r.oneIn(2) {
		key = pick(r, slices.Sorted(maps.Keys(entries)))
	}
	put(entries, key, r.change(at.inner(), entries[key]))
	return entries
}

func (r random) changeList(at member, list []any) any {
	if len(list) == 0 || !at.isList() {
		return r.fresh(at, 0)
	}
	i := r.IntN(len(list))
	switch r.IntN(14 + min(at.leaves/4, 20)) {
	case 0:
		return nil
	case 1:
		return r.fresh(at, 0)
	case 2, 3:
		return slices.Insert(list, r.IntN(len(list)+1), r.fresh(at.inner(), 0))
	case 4:
		return append(list, jsontree.Copy(list[i]))
	case 5:
		list = append(list, jsontree.Copy(list[i]))
	case 6:
		if at.leaves < 30 && len(list) < 4 && r.oneIn(3) {
			return r.long(list[i])
		}
		slices.Reverse(list)
		return list
	}
	if list[i] = r.change(at.inner(), list[i]); list[i] == nil {
		return slices.Delete(list, i, i+1)
	}
	return list
}

// long returns a list whose length is near a limit, of elements that differ where they can.
func (r random) long(element any) []any {
	list := make([]any, pick(r, []int{3, 8, 10, 16, 20, 32, 64, 100, 255})+r.IntN(2))
	for i := range list {
		switch list[i] = jsontree.Copy(element); element := list[i].(type) {
		case string:
			list[i] = element + strconv.Itoa(i)
		case int64:
			list[i] = int64(i + 1)
		case jsontree.Object:
			if name, named := element["name"].(string); named {
				element["name"] = name + strconv.Itoa(i)
			}
		}
	}
	return list
}

func (r random) changePlain(at member, value any) any {
	if r.oneIn(6) {
		return nil
	}
	var near any
	switch value := value.(type) {
	case bool:
		return !value
	case int64:
		near = value + pick(r, []int64{-1, 1})
	case string:
		near = r.misspelt(value)
	}
	if r.oneIn(3) && at.Type != quantityType && at.holds(near) {
		return near
	}
	return r.fresh(at, 0)
}

// cross gives value what other has.
func (r random) cross(value, other any) any {
	switch value := value.(type) {
	case nil:
		return other
	case jsontree.Object:
		entries, _ := other.(jsontree.Object)
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			value[key] = r.cross(value[key], entries[key])
		}
	case []any:
		list, _ := other.([]any)
		if len(value) == 0 || len(list) == 0 || r.oneIn(4) {
			return append(value, list...)
		}
		value[0] = r.cross(value[0], list[0])
	}
	return value
}

// fresh returns a value that was seen in such a field, or makes one up.
func (r random) fresh(at member, depth int) any {
	if seen := r.valid.values[at]; len(seen) > 0 && r.IntN(len(seen)+4) > 2 && !r.oneIn(4) {
		return jsontree.Copy(pick(r, seen))
	}
	switch {
	case at.members != nil:
		obj := jsontree.Object{}
		for _, m := range at.members {
			// About three members of each object, and fewer further in.
			if r.IntN(len(at.members)+depth) < 3 {
				obj[m.key] = r.fresh(m, depth+1)
			}
		}
		return obj
	case at.isMap():
		return jsontree.Object{r.key(at): r.fresh(at.inner(), depth)}
	case at.isList():
		list := []any{}
		for range pick(r, []int{0, 1, 1, 1, 1, 2, 2}) {
			list = append(list, r.fresh(at.inner(), depth))
		}
		return list
	}
	return r.plain(at)
}
