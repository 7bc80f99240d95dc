package flowschema_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kuberules/kuberules/flowschema"
)

func TestAnalyze(t *testing.T) {
	alice := user("alice")
	paths := func(name string, precedence int32, subject flowschema.Subject, urls string) flowschema.FlowSchema {
		return schema(name, precedence, onPaths(subject, "*", urls))
	}
	pods := func(name string, precedence int32, verbs, namespaces string) flowschema.FlowSchema {
		return schema(name, precedence, onResources(alice, verbs, "pods", namespaces))
	}
	for _, test := range []struct {
		reason string
		set    schemas
		want   []string
	}{
		{"nothing", nil, nil},
		{"the built-in schemas are sound", flowschema.Builtin(), nil},
		{"no rules", schemas{schema("z", 0)}, []string{"z no rules []"}},
		{
			"three cover what none does alone",
			schemas{pods("a", 5, "get", "x,y"), pods("b", 6, "list", "x"), pods("c", 7, "list,watch", "y"), pods("z", 8, "get,list", "x,y")},
			[]string{"z shadowed [a b c]"},
		},
		{"one corner is left", schemas{pods("a", 5, "get", "x,y"), pods("b", 6, "list", "x"), pods("z", 8, "get,list", "x,y")}, nil},
		{"* is not the cluster scope", schemas{pods("a", 5, "*", "*"), pods("z", 6, "*", ",x")}, nil},
		{"no list covers *, even of our own stand-ins", schemas{pods("a", 5, "*", "example,example2"), pods("z", 6, "*", "*")}, nil},
		{"a prefix covers what is below", schemas{paths("a", 5, alice, "/a"), paths("z", 6, alice, "/a/*,/a/b")}, []string{"z shadowed [a]"}},
		{"/a/* leaves /a", schemas{paths("a", 5, alice, "/a/*"), paths("z", 6, alice, "/a")}, nil},
		{"/ leaves only what is no path", schemas{paths("a", 5, alice, "/"), paths("z", 6, alice, "*")}, []string{"z unlikely [a]"}},
		{
			"an account is a user",
			schemas{paths("a", 5, account("n", "*"), "*"), paths("z", 6, user("system:serviceaccount:n:b"), "*")},
			[]string{"z shadowed [a]"},
		},
		{"a user need not be in a group", schemas{paths("a", 5, group("dev"), "*"), paths("z", 6, alice, "*")}, nil},
		{
			"but is nearly always authenticated",
			append(flowschema.Builtin(), paths("z", 9950, group("dev"), "*")), []string{"z unlikely [global-default]"},
		},
		{
			"and an account has its groups",
			append(flowschema.Builtin(), paths("z", 9500, account("n", "b"), "*")), []string{"z unlikely [service-accounts]"},
		},
		{"the anonymous are ordinary too", schemas{paths("a", 5, group("system:authenticated"), "*"), paths("z", 6, user("*"), "*")}, nil},
		{"logs get no schema", schemas{schema("z", 0, onResources(alice, "get", "pods/log", "*"))}, []string{"z unlikely []"}},
		{"a resource's path is no other URL", schemas{paths("z", 0, alice, "/api/v1/pods")}, []string{"z unlikely []"}},
		{"catch-all can be shadowed", append(flowschema.Builtin()[10:], schema("a", 5, onPaths(user("*"), "*", "*"), onResources(user("*"), "*", "*", ",*"))), []string{"catch-all shadowed [a]"}},
		{"one sender can be in two groups", schemas{paths("a", 0, group("dev"), "/a"), paths("z", 1000, group("ops"), "/a/b")}, []string{"z tied [a]"}},
		{"but has one name", schemas{paths("a", 5, alice, "*"), paths("z", 5, user("bob"), "*")}, nil},
		{"a tie can shadow", schemas{pods("a", 5, "*", "x"), pods("z", 5, "get", "x")}, []string{"z shadowed [a]", "z tied [a]"}},
	} {
		analysis, err := flowschema.Analyze(test.set)
		var got []string
		for _, f := range analysis.Findings {
			got = append(got, fmt.Sprint(f.Schema, " ", f.Problem, " ", f.Others))
		}
		if diff := cmp.Diff(test.want, got); err != nil || diff != "" {
			t.Errorf("%s: error %v (-want +got):\n%s", test.reason, err, diff)
		}
	}
}

func TestADanglingSchemaShadowsNothing(t *testing.T) {
	set := schemas{schema("a", 5, onPaths(user("*"), "*", "*")), schema("z", 5, onPaths(user("*"), "*", "*"))}
	set[0].Spec.PriorityLevelConfiguration.Name = "absent"
	analysis, err := flowschema.Analyze(set, flowschema.WithPriorityLevels("gold"))
	if _, ok := analysis.Proofs["z"]; err != nil || !ok || len(analysis.Proofs) != 1 ||
		len(analysis.Findings) != 1 || analysis.Findings[0].Problem != flowschema.Dangling {
		t.Errorf("got %v, error %v", analysis, err)
	}
}

func TestUnlikelyProofsAreAsRealAsCanBe(t *testing.T) {
	// A token file or impersonation gives an account's name without its groups.
	analysis, err := flowschema.Analyze(append(flowschema.Builtin(), schema("z", 9500, onResources(account("n", "b"), "list", "pods", "x"))))
	want := request("GET /apis/example/v1/namespaces/x/pods", "system:serviceaccount:n:b", "system:authenticated")
	if diff := cmp.Diff(want, analysis.Proofs["z"]); err != nil || diff != "" {
		t.Errorf("error %v (-want +got):\n%s", err, diff)
	}
}

func TestTiesPastTheLimitAreMentioned(t *testing.T) {
	var set schemas
	for i := range flowschema.MaxTies + 2 {
		set = append(set, schema(fmt.Sprintf("s%02d", i), 0, onPaths(group(fmt.Sprint("g", i)), "*", "*")))
	}
	analysis, err := flowschema.Analyze(set)
	if err != nil {
		t.Fatal(err)
	}
	const all = flowschema.MaxTies*(flowschema.MaxTies+1)/2 + flowschema.MaxTies
	more := slices.IndexFunc(analysis.Findings, func(f flowschema.Finding) bool { return strings.Contains(f.Message, "more ties") })
	if len(analysis.Findings) != all || more != all-1 {
		t.Errorf("%d findings, and number %d speaks of more; want %d and the last", len(analysis.Findings), more+1, all)
	}
}

// A thirtieth of the budget for a tenth of the schemas leaves room to spare.
func TestEverydaySetsStayWithinTheBudget(t *testing.T) {
	for _, shape := range shapes() {
		analysis, err := flowschema.AnalyzeWithin(newMatcher(t, shape.set(t, 1000)), flowschema.MaxSteps/30)
		if err != nil || len(analysis.Proofs) != 1000 {
			t.Errorf("%s: %d proofs, error %v", shape.name, len(analysis.Proofs), err)
		}
	}
}

func TestAWidePatternTiesWithAllBelowIt(t *testing.T) {
	set := schemas{schema("z", 0, onPaths(account("n", "*"), "get", "/"))}
	for i := range 50 {
		verb := "delete"
		if i == 9 { // the last of these names and paths in byte order
			verb = "get"
		}
		set = append(set, schema(fmt.Sprint("s", i), 0, onPaths(account("n", fmt.Sprint(i)), verb, fmt.Sprint("/", i))))
	}
	analysis, err := flowschema.Analyze(set)
	if err != nil || len(analysis.Findings) != 1 || !slices.Equal(analysis.Findings[0].Others, []string{"s9"}) {
		t.Errorf("findings %v, error %v", analysis.Findings, err)
	}
}

func TestAnalyzeTenThousandSchemas(t *testing.T) {
	set := shapes()[1].set(t, 10000)
	set = append(set, schema("z", 2000, onResources(group("tenants"), "get,list", "pods", numbered("ns-", 3000))))
	analysis, err := flowschema.Analyze(set)
	if err != nil || len(analysis.Proofs) != 10000 || len(analysis.Findings) != 1 || len(analysis.Findings[0].Others) != 3000 {
		t.Errorf("%d proofs, %d findings, error %v", len(analysis.Proofs), len(analysis.Findings), err)
	}
}

func TestAnalyzeGivesUpRatherThanGuess(t *testing.T) {
	m := newMatcher(t, append(shapes()[0].set(t, 14), schema("y", 9950, onPaths(group("dev"), "*", "*")), schema("z", 5000, onPaths(group("system:nodes"), "*", "*"))))
	want, err := flowschema.AnalyzeWithin(m, flowschema.MaxSteps)
	if err != nil {
		t.Fatal(err)
	}
	for steps := 0; ; steps += 19 {
		got, err := flowschema.AnalyzeWithin(m, steps)
		if errors.Is(err, flowschema.ErrTooComplex) && cmp.Equal(got, flowschema.Analysis{}) {
			continue
		}
		if diff := cmp.Diff(want, got); err != nil || diff != "" || steps == 0 {
			t.Errorf("with %d steps: error %v\n%s", steps, err, diff)
		}
		return
	}
}

func TestTiesInOneLevelHideNoOther(t *testing.T) {
	var set schemas
	for i := range flowschema.MaxTies + 5 {
		set = append(set, schema(fmt.Sprintf("s%02d", i), 0, onPaths(group(fmt.Sprint("g", i)), "*", "*")))
	}
	odd := len(set) - 2
	set[odd].Spec.PriorityLevelConfiguration.Name = "silver"
	analysis, err := flowschema.Analyze(set, flowschema.WithoutTiesInOneLevel())
	others := slices.DeleteFunc(analysis.Findings, func(f flowschema.Finding) bool { return f.Schema == set[odd].Name })
	if err != nil || len(others) != 1 || others[0].Schema != set[odd+1].Name || others[0].Others[0] != set[odd].Name {
		t.Errorf("findings %v, error %v", others, err)
	}
}
