package upgrade

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/release/mergeschema"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/value/lists"
	"github.com/kuberules/kuberules/internal/value/rawjson"
)

// Lists knows which lists of a kind merge item by item, and by which keys. The tools differ
// in little else: a patch tells ports apart by number, and an apply by number and protocol.
type Lists struct {
	schema   *mergeschema.Schema
	typeName string
}

// ListsOf returns those of a kind in a release. A custom resource has none: a patch replaces
// each of its lists, and its schema refuses the repeats that an apply would.
func ListsOf(kind *kinds.Kind, on *feature.Set) Lists {
	l := Lists{schema: mergeschema.Of(on.Release(), false)}
	if name := mergeschema.TypeName(kind.GroupVersionKind); !kind.Is(kinds.Custom) && len(l.schema.Fields(name)) > 0 {
		l.typeName = name
	}
	return l
}

// A keyedList is a field whose items merge one by one.
type keyedList struct {
	mergeschema.Field
	schema *mergeschema.Schema
}

// member returns what the schema says of a field that can hold a keyed list, or is one.
func (l Lists) member(typeName string, name, value rawjson.Value) (_ keyedList, isList, ok bool) {
	if t := value.Type(); t != rawjson.Object && t != rawjson.Array {
		return keyedList{}, false, false
	}
	f, known := l.schema.Field(typeName, name.Text())
	isList = value.Type() == rawjson.Array
	return keyedList{f, l.schema}, isList, known && (!isList || f.Apply == "set" || strings.HasPrefix(f.Apply, "by "))
}

func (k keyedList) itemType() string { return strings.TrimPrefix(k.Shape, "[]") }

// applyKey returns what tells item from the others in a server-side apply, as in `port 53, protocol "UDP"`.
func (k keyedList) applyKey(item rawjson.Value) string {
	names, keyed := strings.CutPrefix(k.Apply, "by ")
	if !keyed {
		return string(item.Bytes())
	}
	var key, separator string
	for name := range strings.SplitSeq(names, ",") {
		value := scalar(item.Get(name))
		if value == "" {
			f, _ := k.schema.Field(k.itemType(), name)
			value = f.Default
		}
		key, separator = key+separator+name+" "+value, ", "
	}
	return key
}

// patchKey returns what tells item from the others in a strategic merge patch.
func (k keyedList) patchKey(item rawjson.Value) string {
	if k.MergeKey == "" {
		return k.applyKey(item)
	}
	return scalar(item.Get(k.MergeKey))
}

func scalar(v rawjson.Value) string {
	if t := v.Type(); t != rawjson.String && t != rawjson.Number {
		return ""
	}
	return string(v.Bytes())
}

// eachRepeat calls visit for each item of a keyed list in object whose key an earlier item has.
func (l Lists) eachRepeat(typeName string, object rawjson.Value, p *report.Path, keyOf func(keyedList, rawjson.Value) string, visit func(path, key string)) {
	if len(l.schema.Fields(typeName)) == 0 {
		return // a map, such as labels or a ConfigMap's data
	}
	for name, value := range object.Members() {
		list, isList, ok := l.member(typeName, name, value)
		switch {
		case !ok:
		case !isList:
			l.eachRepeat(list.Shape, value, p.Child(list.Name), keyOf, visit)
		default:
			var seen lists.Seen[string]
			for i, item := range value.Elements() {
				at := p.Child(list.Name).Index(i)
				if key := keyOf(list, item); seen.Again(key) {
					visit(at.String(), key)
				}
				l.eachRepeat(list.itemType(), item, at, keyOf, visit)
			}
		}
	}
}

// repeats returns the items for which a server-side apply refuses an object that a create takes.
func (l Lists) repeats(text []byte) (faults []Fault) {
	if l.typeName != "" {
		l.eachRepeat(l.typeName, rawjson.Of(text), nil, keyedList.applyKey, func(path, key string) {
			faults = append(faults, Fault{path, fmt.Sprintf("an earlier item has %s too, and a server-side apply takes each once: remove one", report.ShortValue(key))})
		})
	}
	return faults
}

// firstAmbiguity returns the path of an item that a patch cannot tell from an earlier one, or "".
func (l Lists) firstAmbiguity(text []byte) (first string) {
	l.eachRepeat(l.typeName, rawjson.Of(text), nil, keyedList.patchKey, func(path, _ string) { first = cmp.Or(first, path) })
	return first
}

// losses compares the keyed lists of two stored objects: the one that the file asks for, and what a patch has made.
func (l Lists) losses(typeName string, wanted, patched rawjson.Value, p *report.Path) (faults []Fault) {
	for name, value := range wanted.Members() {
		list, isList, ok := l.member(typeName, name, value)
		switch {
		case !ok:
		case isList:
			faults = append(faults, l.lostItems(list, value, patched.Get(list.Name), p.Child(list.Name))...)
		default:
			faults = append(faults, l.losses(list.Shape, value, patched.Get(list.Name), p.Child(list.Name))...)
		}
	}
	return faults
}

// lostItems goes by the last item of each key, which is the one that takes effect.
func (l Lists) lostItems(list keyedList, wanted, patched rawjson.Value, p *report.Path) (faults []Fault) {
	fault := func(at *report.Path, outcome string) {
		const format = "the patch tells the items of this list apart by %s alone, so %s: send this change once by kubectl replace or a server-side apply"
		faults = append(faults, Fault{at.String(), fmt.Sprintf(format, list.MergeKey, outcome)})
	}
	got, last, patchKeys := map[string]rawjson.Value{}, map[string]int{}, map[string]bool{}
	for _, item := range patched.Elements() {
		got[list.applyKey(item)] = item
	}
	for i, item := range wanted.Elements() {
		last[list.applyKey(item)], patchKeys[list.patchKey(item)] = i, true
	}
	for i, item := range wanted.Elements() {
		switch stored, found := got[list.applyKey(item)]; {
		case last[list.applyKey(item)] != i:
		case !found:
			fault(p.Index(i), "this one is lost without a word")
		case !hasScalarsOf(stored, item):
			fault(p.Index(i), "this one is stored with the values of another")
		default:
			faults = append(faults, l.losses(list.itemType(), item, stored, p.Index(i))...)
		}
	}
	for _, item := range patched.Elements() {
		if _, asked := last[list.applyKey(item)]; !asked && patchKeys[list.patchKey(item)] {
			fault(p, "the one with "+report.ShortValue(list.applyKey(item))+" stays")
		}
	}
	return faults
}

// hasScalarsOf reports whether stored has the texts and numbers of item. It may have more, such as a node port.
func hasScalarsOf(stored, item rawjson.Value) bool {
	for name, value := range item.Members() {
		if want := scalar(value); want != "" && want != scalar(stored.Get(name.Text())) {
			return false
		}
	}
	return true
}
