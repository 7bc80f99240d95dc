package differential

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kuberules/kuberules/internal/testing/jsontree"
	"github.com/kuberules/kuberules/internal/testing/recorded"
)

// finding is one sort of difference, with the smallest request that shows it.
type finding struct {
	op, difference string
	count          int
	seed           uint64
	request        request
	size           int
}

func (r *run) isNew(req request, o outcome) bool {
	return slices.ContainsFunc(o.differences, func(d string) bool { return r.found[req.op+d] == nil })
}

func (r *run) note(req request, o outcome) {
	for _, d := range slices.Compact(slices.Sorted(slices.Values(o.differences))) {
		size := len(jsontree.Text(req.object)) + len(jsontree.Text(req.old))
		if req.planted {
			size += 1 << 20 // an old object that this cluster stores makes the better example
		}
		f := r.found[req.op+d]
		if f == nil {
			f = &finding{op: req.op, difference: d, size: size + 1}
			r.found[req.op+d] = f
		}
		if f.count++; size < f.size {
			req.object, req.old = jsontree.Copy(req.object), jsontree.Copy(req.old)
			f.seed, f.request, f.size = r.seed, req, size
		}
	}
}

// report names every sort of difference, the most frequent first, with examples for some.
func (r *run) report() {
	all := slices.SortedFunc(maps.Values(r.found), func(a, b *finding) int {
		return cmp.Or(b.count-a.count, cmp.Compare(a.op, b.op), cmp.Compare(a.difference, b.difference))
	})
	described := map[string]bool{}
	for _, f := range all {
		text := fmt.Sprintf("%s: %s (%d times; -seed=%d)", f.op, f.difference, f.count, f.seed)
		if example := fmt.Sprint(f.op, f.seed, f.size); len(described) < *shown && !described[example] {
			described[example] = true
			text += r.describe(r.shrink(f))
		}
		r.Error(text)
	}
}

func (r *run) describe(req request) string {
	var text strings.Builder
	line := func(label string, value any) { fmt.Fprintf(&text, "\n%s: %.1500s", label, value) }
	o := r.replay(req)
	if req.old == nil {
		line("object", jsontree.Text(req.object))
	} else {
		line(map[bool]string{false: "old", true: "planted old"}[req.planted], jsontree.Text(req.old))
		for _, d := range jsontree.Differences(req.old, req.object) {
			line("change", d)
		}
	}
	for _, message := range o.theirs.Texts {
		line("server", fmt.Sprintf("%.250q", message))
	}
	for _, message := range o.ours.Texts {
		line("we", fmt.Sprintf("%.500q", message))
	}
	if o.theirs.Allowed && o.ours.Allowed {
		want, _ := jsontree.Parse(o.theirs.Object)
		for _, d := range jsontree.Differences(want, o.stored) {
			line("stored (server -> we)", d)
		}
	}
	return text.String()
}

// replay is [run.ask] for a request whose old object the server does not hold.
func (r *run) replay(req request) outcome {
	if req.old != nil {
		if req.old = r.must(r.server.Plant(req.old)); req.old == nil {
			return outcome{}
		}
	}
	o, _ := r.ask(req)
	return o
}

// shrink takes out of a request, part by part, all that the difference does not need.
func (r *run) shrink(f *finding) request {
	best, tries := f.request, 0
	before := r.replay(best)
	shows := func(req request) bool {
		tries++
		o := r.replay(req)
		if !slices.Contains(o.differences, f.difference) || len(o.theirs.Causes()) > len(before.theirs.Causes()) || !r.couldBeStored(req) {
			return false
		}
		before = o
		return true
	}
	for shrunk := true; shrunk && tries < 400; {
		shrunk = false
		visit := func(path jsontree.Path, _ any) bool {
			for _, smaller := range smallerAt(best, path) {
				if tries < 400 && shows(smaller) {
					best, shrunk = smaller, true
					return false
				}
			}
			return true
		}
		jsontree.Walk(best.object, nil, visit)
		jsontree.Walk(best.old, nil, visit)
	}
	return best
}

// couldBeStored keeps shrinking from making a valid old object invalid.
func (r *run) couldBeStored(req request) bool {
	if req.old == nil || req.planted {
		return true
	}
	answer, _ := r.server.Ask(recorded.Update, jsontree.Text(req.old))
	return answer.Allowed
}

// smallerAt returns the request without the value at path, and with the old object's.
func smallerAt(req request, path jsontree.Path) (smaller []request) {
	needed := []string{"apiVersion", "kind", "metadata", "metadata.name", "metadata.namespace", "metadata.uid"}
	sent, old := jsontree.Get[any](req.object, path...), jsontree.Get[any](req.old, path...)
	if slices.Contains(needed, path.String()) || (sent == nil && old == nil) {
		return nil
	}
	with := func(obj jsontree.Object, value any) jsontree.Object {
		if obj = jsontree.Copy(obj); obj != nil {
			_ = jsontree.Set(obj, path, jsontree.Copy(value)) // without such a place, obj stays as it is
		}
		return obj
	}
	smaller = append(smaller, request{req.op, with(req.object, nil), with(req.old, nil), req.planted})
	if old != nil && len(jsontree.Differences(old, sent)) > 0 {
		smaller = append(smaller, request{req.op, with(req.object, old), req.old, req.planted})
	}
	return smaller
}
