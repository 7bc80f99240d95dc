package flowschema_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/kuberules/kuberules/flowschema"
	"github.com/kuberules/kuberules/flowschema/flowschematest"
)

func TestMatchAgreesWithScan(t *testing.T) {
	requests := rapid.SliceOfN(flowschematest.Request(), 40, 40)
	rapid.Check(t, func(t *rapid.T) {
		set := drawSet(t, 30)
		if rapid.Bool().Draw(t, "one sender") {
			// Only a sender with many rules gets to the rest of the index.
			for _, schema := range set {
				for i := range schema.Spec.Rules {
					schema.Spec.Rules[i].Subjects = []flowschema.Subject{group("system:authenticated")}
				}
			}
		}
		var opts []flowschema.Option
		kept := set
		if rapid.Bool().Draw(t, "dangling") {
			levels := []string{"workload-low", "workload-high", "catch-all"}
			opts = append(opts, flowschema.WithPriorityLevels(levels...))
			kept = slices.DeleteFunc(slices.Clone(set), func(s flowschema.FlowSchema) bool {
				return !slices.Contains(levels, s.Spec.PriorityLevelConfiguration.Name)
			})
		}
		m, twin := newMatcher(t, set, opts...), newScan(kept)
		for _, r := range requests.Draw(t, "requests") {
			got, ok := m.Match(r)
			if want, wantOK := twin.Match(r); got != want || ok != wantOK {
				t.Fatalf("%v: got %v %t, want %v %t", r, got, ok, want, wantOK)
			}
		}
	})
}

// Long lists are searched rather than scanned, and "-" and "." sort before "/".
func TestMatchInLongLists(t *testing.T) {
	word := rapid.StringMatching(`[ab][-./ab]{0,3}`)
	url := rapid.StringMatching(`(/[ab.]{1,2}){1,3}(/|/\*)?`)
	rapid.Check(t, func(t *rapid.T) {
		set := schemas{schema("a", 0,
			onResources(user("*"), "*", strings.Join(rapid.SliceOfN(word, 1, 40).Draw(t, "resources"), ","), ""),
			onPaths(user("*"), "*", strings.Join(rapid.SliceOfN(url, 9, 20).Draw(t, "urls"), ",")),
		)}
		m := newMatcher(t, set)
		for range 30 {
			r := flowschema.Request{IsResource: rapid.Bool().Draw(t, "isResource"), Path: url.Draw(t, "path")}
			r.Resource, r.Subresource, _ = strings.Cut(word.Draw(t, "resource"), "/")
			if _, got := m.Match(r); got != scanSchema(&set[0], &r) {
				t.Fatalf("%v: matches is %t", r, got)
			}
		}
	})
}

func TestMatch(t *testing.T) {
	anything := onPaths(user("*"), "*", "*")
	levels := flowschema.WithPriorityLevels
	type options = []flowschema.Option
	for _, test := range []struct {
		reason string
		set    schemas
		opts   options
		want   string
	}{
		{"no schemas", nil, nil, ""},
		{"no precedence comes after 999", schemas{schema("a", 0, anything), schema("b", 999, anything)}, nil, "b"},
		{"and ties with 1000", schemas{schema("b", 1000, anything), schema("a", 0, anything)}, nil, "a"},
		{"catch-all takes what nothing matches", flowschema.Builtin(), nil, "catch-all"},
		{"unless it dangles", flowschema.Builtin(), options{levels("exempt")}, ""},
		{"no levels is not every level", schemas{schema("a", 0, anything)}, options{levels()}, ""},
		{"levels add up, and nil is skipped", schemas{schema("a", 0, anything)}, options{levels("gold"), nil, levels("silver")}, "a"},
	} {
		got, ok := newMatcher(t, test.set, test.opts...).Match(request("GET /version", "alice"))
		if got.Schema != test.want || ok != (test.want != "") {
			t.Errorf("%s: got %+v %t, want %q", test.reason, got, ok, test.want)
		}
	}
}

func TestNilAndZeroMatchersMatchNothing(t *testing.T) {
	for _, m := range []*flowschema.Matcher{nil, {}} {
		if _, ok := m.Match(flowschema.Request{}); ok || m.Explain(flowschema.Request{}).Matched {
			t.Errorf("%v matches", m)
		}
	}
}

func TestInvalidSetsAreRefused(t *testing.T) {
	for want, set := range map[string]schemas{
		"the FlowSchema at index 1 has no name": {schema("a", 0), schema("", 0)},
		`two FlowSchemas are named "a"`:         {schema("a", 5), schema("a", 6)},
		`FlowSchema "a": spec.matchingPrecedence: Invalid value: 10001: use a number from 1 to 10000`: {schema("a", 10001)},
	} {
		if _, err := flowschema.NewMatcher(set); err == nil || err.Error() != want {
			t.Errorf("NewMatcher: error %v, want %s", err, want)
		}
		if _, err := flowschema.Analyze(set); err == nil || err.Error() != want {
			t.Errorf("Analyze: error %v, want %s", err, want)
		}
	}
}

func TestMatcherSharesNothingWithItsInput(t *testing.T) {
	build := func() schemas { return schemas{schema("a", 0, onResources(user("alice"), "list,get", "pods", "b,a"))} }
	set, levels, r := build(), []string{"gold"}, request("GET /api/v1/namespaces/a/pods", "alice")
	option := flowschema.WithPriorityLevels(levels...)
	levels[0] = "changed"
	m := newMatcher(t, set, option)
	if diff := cmp.Diff(build(), set); diff != "" {
		t.Fatalf("the input changed:\n%s", diff)
	}
	want := m.Explain(r)
	set[0].Name = "changed"
	set[0].Spec.Rules[0].Subjects[0].User.Name = "changed"
	clear(set[0].Spec.Rules[0].ResourceRules[0].Verbs)

	// The race detector watches these.
	var readers sync.WaitGroup
	for range 4 {
		readers.Add(1)
		go func() {
			defer readers.Done()
			if got := m.Explain(r); !got.Matched || !cmp.Equal(want, got) {
				t.Errorf("got %v, want %v", got, want)
			}
		}()
	}
	readers.Wait()
}

func TestMatchDoesNotAllocate(t *testing.T) {
	groups := append(strings.Split(numbered("g", 200), ","), "tenants")
	long := strings.Repeat("x", 300)
	for _, shape := range shapes() {
		m := newMatcher(t, shape.set(t, 100))
		for _, r := range []flowschema.Request{
			shape.late,
			request("GET /api/v1/namespaces/ns-7/"+long+"/a/"+long, "system:serviceaccount:kube-system:"+long, groups...),
			request("GET /p-7/"+long, "alice", groups...),
		} {
			if n := testing.AllocsPerRun(10, func() { m.Match(r) }); n != 0 {
				t.Errorf("%s: %v allocations for %v", shape.name, n, r)
			}
		}
	}
}

func TestNewMatcherMemoryIsLinear(t *testing.T) {
	builders := map[string]func(n int) schemas{
		"many schemas": func(n int) schemas { return shapes()[0].set(t, n) },
		"one rule with long lists": func(n int) schemas {
			rule := onResources(user("a"), "get", numbered("r", n), numbered("ns", n))
			for i := range n {
				rule.Subjects = append(rule.Subjects, group(fmt.Sprint("g", i)))
				rule.ResourceRules = append(rule.ResourceRules, onResources(user("a"), "get", fmt.Sprint("r", i), "*").ResourceRules...)
			}
			return schemas{schema("a", 0, rule)}
		},
	}
	allocated := func(set schemas) uint64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		newMatcher(t, set)
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	for name, build := range builders {
		if small, large := allocated(build(1000)), allocated(build(10000)); large > 20*small {
			t.Errorf("%s: %d bytes for 1,000 and %d for 10,000", name, small, large)
		}
	}
}
