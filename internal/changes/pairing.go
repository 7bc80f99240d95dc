package changes

import "reflect"

// pairing decides which elements of two lists are the same one, changed or not.
type pairing struct {
	before, after reflect.Value
	partner       map[int]int  // from an index of after to one of before
	taken         map[int]bool // the indexes of before that have a partner
}

func newPairing(before, after reflect.Value) pairing {
	return pairing{before, after, map[int]int{}, map[int]bool{}}
}

func (p pairing) pair(i, j int) { p.partner[j], p.taken[i] = i, true }

// unordered pairs by each key in turn, and then whatever is left. It returns false
// if the elements have no keys.
func (p pairing) unordered(keys func(any) []string) bool {
	if keys == nil || p.before.Len() == 0 {
		return false
	}
	levels := len(keys(p.before.Index(0).Interface()))
	for level := range levels {
		p.byKey(func(element reflect.Value) string { return keys(element.Interface())[level] }, false)
	}
	if levels > 0 {
		p.byKey(func(reflect.Value) string { return "" }, false)
	}
	return levels > 0
}

// ordered pairs by name, or without names along the tail that the lists share, and
// then what is left at the same index. No pair hides a change of order.
func (p pairing) ordered() {
	if t := p.before.Type().Elem(); t.Kind() == reflect.Struct && hasName(t) {
		p.byKey(func(element reflect.Value) string { return element.FieldByName("Name").String() }, true)
	} else {
		for i, j := p.before.Len()-1, p.after.Len()-1; i >= 0 && j >= 0 && equal(p.before.Index(i), p.after.Index(j)); i, j = i-1, j-1 {
			p.pair(i, j)
		}
	}
	for i := range min(p.before.Len(), p.after.Len()) {
		if _, paired := p.partner[i]; !paired && !p.taken[i] {
			p.pair(i, i)
		}
	}
}

func hasName(t reflect.Type) bool {
	name, ok := t.FieldByName("Name")
	return ok && name.Type.Kind() == reflect.String
}

// byKey pairs elements that have no partner yet. With keepOrder, no two pairs cross.
func (p pairing) byKey(key func(reflect.Value) string, keepOrder bool) {
	free := map[string][]int{}
	for i := range p.before.Len() {
		if !p.taken[i] {
			k := key(p.before.Index(i))
			free[k] = append(free[k], i)
		}
	}
	last := -1
	for j := range p.after.Len() {
		if _, paired := p.partner[j]; paired {
			continue
		}
		k := key(p.after.Index(j))
		for keepOrder && len(free[k]) > 0 && free[k][0] < last {
			free[k] = free[k][1:]
		}
		if len(free[k]) > 0 {
			last, free[k] = free[k][0], free[k][1:]
			p.pair(last, j)
		}
	}
}
