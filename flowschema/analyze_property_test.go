package flowschema_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/kuberules/kuberules/flowschema"
)

// drawContest draws a small set, and pieces of its schemas at rival precedences:
// by chance alone, several schemas hardly ever cover another together.
func drawContest(t *rapid.T) schemas {
	set := drawSet(t, 3)
	// A list of three is enough here, and keeps the universe small.
	for _, whole := range set {
		forEachList(&whole, func(list *[]string) { *list = (*list)[:min(len(*list), 3)] })
		for i := range whole.Spec.Rules {
			rule := &whole.Spec.Rules[i]
			rule.Subjects = rule.Subjects[:min(len(rule.Subjects), 3)]
		}
	}
	for _, whole := range set[:min(len(set), 2)] {
		for i := range rapid.IntRange(0, 4).Draw(t, "pieces") {
			piece := whole.DeepCopy()
			piece.Name = fmt.Sprint("piece-", i, "-", whole.Name)
			piece.Spec.MatchingPrecedence = max(2, precedence(&whole)-rapid.Int32Range(0, 1).Draw(t, "lead"))
			forEachList(piece, func(list *[]string) { *list = drawPiece(t, *list) })
			for i := range piece.Spec.Rules {
				piece.Spec.Rules[i].Subjects = drawPiece(t, piece.Spec.Rules[i].Subjects)
			}
			set = append(set, *piece)
		}
	}
	return set
}

// drawCrowd draws many schemas of one rule from very few names, so that they tie
// and cover one another in every way.
func drawCrowd(t *rapid.T) (set schemas) {
	subjects := rapid.SampledFrom([]flowschema.Subject{
		user("alice"), account("n", "a"), account("n", "*"), group("system:authenticated"), user("*"), account("n", "b"),
		user("system:serviceaccount:n:"), user("system:anonymous"), group("system:unauthenticated"), group("dev"),
		group("system:serviceaccounts"), group("system:serviceaccounts:n"), group("system:serviceaccounts:m"),
	})
	cast := rapid.SampledFrom(rapid.SliceOfN(subjects, 1, 4).Draw(t, "cast"))
	list := func(entries ...string) string {
		if rapid.IntRange(0, 3).Draw(t, "wildcard") == 3 {
			return "*"
		}
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom(entries), 1, 3).Draw(t, "entries"), ",")
	}
	isResource := rapid.Bool().Draw(t, "isResource")
	for i := range 14 - rapid.IntRange(0, 12).Draw(t, "fewer") {
		var rule flowschema.Rule
		if isResource {
			rule = onResources(cast.Draw(t, "subject"), list("get", "list", "watch"), list("pods", "namespaces", "pods/log"), list("x", "y", ""))
		} else {
			rule = onPaths(cast.Draw(t, "subject"), list("get", "patch", "list"), list("/a/b", "/a", "/a/*", "/ab", "/a/b/", "/api/v1/*", "/api/v1/pods", "/"))
		}
		rule.Subjects = append(rule.Subjects, rapid.SliceOfN(cast, 0, 1).Draw(t, "more subjects")...)
		set = append(set, schema(fmt.Sprint("s", i), rapid.Int32Range(5, 6).Draw(t, "precedence"), rule))
	}
	return set
}

func drawPiece[T any](t *rapid.T, list []T) []T {
	if len(list) < 2 {
		return list
	}
	return rapid.SampledFrom([][]T{list, list, list[:1], list[1:]}).Draw(t, "piece")
}

func forEachList(schema *flowschema.FlowSchema, visit func(*[]string)) {
	for _, rule := range schema.Spec.Rules {
		for i := range rule.ResourceRules {
			r := &rule.ResourceRules[i]
			for _, list := range []*[]string{&r.Verbs, &r.APIGroups, &r.Resources, &r.Namespaces} {
				visit(list)
			}
		}
		for i := range rule.NonResourceRules {
			visit(&rule.NonResourceRules[i].Verbs)
			visit(&rule.NonResourceRules[i].NonResourceURLs)
		}
	}
}

// truth is what trying every request shows. Each value says whether an ordinary request shows it.
type truth struct {
	wins     map[string]bool
	overlaps map[[2]string]bool // a schema, and an earlier one of its precedence
	losesTo  map[[2]string]bool // a schema, and the winner of a request that it matches
}

func bruteForce(t *rapid.T, set scan, findings []flowschema.Finding) truth {
	m := newMatcher(t, set)
	truth := truth{map[string]bool{}, map[[2]string]bool{}, map[[2]string]bool{}}
	note := func(pairs map[[2]string]bool, a, b string, ordinary bool) {
		pairs[[2]string{a, b}] = pairs[[2]string{a, b}] || ordinary
	}
	forEachRequest(set, func(r flowschema.Request, ordinary bool) {
		flow, ok := m.Match(r)
		if !ok {
			return
		}
		truth.wins[flow.Schema] = truth.wins[flow.Schema] || ordinary
		var matching []string
		var precedences []int32
		for i := range set {
			if !scanSchema(&set[i], &r) {
				continue
			}
			note(truth.losesTo, set[i].Name, flow.Schema, ordinary)
			for j, earlier := range matching {
				if precedences[j] == precedence(&set[i]) {
					note(truth.overlaps, set[i].Name, earlier, ordinary)
				}
			}
			matching, precedences = append(matching, set[i].Name), append(precedences, precedence(&set[i]))
		}
		for _, f := range findings {
			covers := f.Problem == flowschema.Shadowed || f.Problem == flowschema.Unlikely && ordinary
			if at := slices.Index(matching, f.Schema); covers && at >= 0 &&
				!slices.ContainsFunc(matching[:at], func(name string) bool { return slices.Contains(f.Others, name) }) {
				t.Fatalf("%v: but none of %v matches %v", f, f.Others, r)
			}
		}
	})
	return truth
}

// problems lists what Analyze must find, in its order.
func (truth truth) problems(set scan) (problems []string) {
	for i, schema := range set {
		switch ordinary, wins := truth.wins[schema.Name]; {
		case len(schema.Spec.Rules) == 0:
			problems = append(problems, schema.Name+" no rules")
		case !wins:
			problems = append(problems, schema.Name+" shadowed")
		case !ordinary && schema.Name != "catch-all":
			problems = append(problems, schema.Name+" unlikely")
		}
		ties := 0
		for _, earlier := range set[:i] {
			if _, ok := truth.overlaps[[2]string{schema.Name, earlier.Name}]; ok && ties < flowschema.MaxTies {
				problems, ties = append(problems, schema.Name+" tied with "+earlier.Name), ties+1
			}
		}
	}
	return problems
}

func TestAnalyzeAgreesWithBruteForce(t *testing.T) {
	t.Run("varied", rapid.MakeCheck(func(t *rapid.T) { checkAnalysis(t, drawContest(t)) }))
	t.Run("crowded", rapid.MakeCheck(func(t *rapid.T) {
		for range 3 {
			checkAnalysis(t, drawCrowd(t))
		}
	}))
}

func checkAnalysis(t *rapid.T, given schemas) {
	analysis, err := flowschema.Analyze(given)
	if err != nil {
		t.Fatal(err)
	}
	set := newScan(given)
	if again, _ := flowschema.Analyze(set); !cmp.Equal(analysis, again) {
		t.Fatalf("the order of the schemas matters:\n%s", cmp.Diff(analysis, again))
	}
	truth := bruteForce(t, set, analysis.Findings)

	if len(analysis.Proofs) != len(truth.wins) {
		t.Fatalf("proofs %v, but the winners are %v", analysis.Proofs, truth.wins)
	}
	for name, proof := range analysis.Proofs {
		if flow, _ := set.Match(proof); flow.Schema != name || isOrdinary(proof) != truth.wins[name] {
			t.Fatalf("the proof for %s goes to %s, or is not as ordinary as can be (%t): %#v", name, flow.Schema, truth.wins[name], proof)
		}
	}
	var problems []string
	for _, f := range analysis.Findings {
		problem := f.Schema + " " + string(f.Problem)
		if f.Problem == flowschema.Tied {
			problem += " with " + f.Others[0]
		}
		problems = append(problems, problem)
		truth.checkEvidence(t, set, f)
	}
	if diff := cmp.Diff(truth.problems(set), problems); diff != "" {
		t.Fatalf("(-brute force +analysis):\n%s", diff)
	}
}

func (truth truth) checkEvidence(t *rapid.T, set scan, f flowschema.Finding) {
	if f.Problem != flowschema.Tied {
		for _, other := range f.Others {
			if _, ok := truth.losesTo[[2]string{f.Schema, other}]; !ok {
				t.Fatalf("%v: but it loses nothing to %s", f, other)
			}
		}
		return
	}
	for i := range set {
		if (set[i].Name == f.Schema || set[i].Name == f.Others[0]) && !scanSchema(&set[i], f.Request) {
			t.Fatalf("%v: but %s does not match that", f, set[i].Name)
		}
	}
	if want := truth.overlaps[[2]string{f.Schema, f.Others[0]}]; isOrdinary(*f.Request) != want {
		t.Fatalf("%v: an ordinary request exists: %t", f, want)
	}
}
