package flowschema_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/kuberules/kuberules/flowschema"
	"github.com/kuberules/kuberules/flowschema/flowschematest"
)

func TestExplainAgreesWithScan(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		set, r := newScan(drawSet(t, 8)), flowschematest.Request().Draw(t, "request")
		e := newMatcher(t, set).Explain(r)
		if flow, ok := set.Match(r); e.Flow != flow || e.Matched != ok || len(e.Verdicts) != len(set) {
			t.Fatalf("%v\nwant %v, and %d verdicts", e, flow, len(set))
		}
		var winning int32
		for i, v := range e.Verdicts {
			matches, want := scanSchema(&set[i], &r), flowschema.Outranked
			switch wins := set[i].Name == e.Flow.Schema; {
			case wins && matches:
				want, winning = flowschema.Won, precedence(&set[i])
			case wins:
				want = flowschema.WonByDefault
			case !matches:
				want = flowschema.Unmatched
			case precedence(&set[i]) == winning:
				want = flowschema.LostTie
			}
			if v.Schema != set[i].Name || v.Outcome != want || (v.Subject != "") != matches || (v.Rule != "") != matches {
				t.Fatalf("got %+v, want %s for %s", v, want, set[i].Name)
			}
		}
	})
}

func TestExplainNamesTheCause(t *testing.T) {
	alice := user("alice")
	pods := request("GET /api/v1/namespaces/a/pods/web/status", "alice")
	otherGroup := onResources(alice, "*", "*", "*")
	otherGroup.ResourceRules[0].APIGroups = []string{"apps"}
	second := onResources(user("bob"), "list", "*", "*")
	second.Subjects = append(second.Subjects, alice)
	second.ResourceRules = append(second.ResourceRules, onResources(alice, "get", "*", "*").ResourceRules...)
	const first = "spec.rules[1].resourceRules[0]."
	for _, test := range []struct {
		rule    flowschema.Rule
		request flowschema.Request
		want    string
	}{
		{second, pods, `spec.rules[1].subjects[1] (user "alice") and spec.rules[1].resourceRules[1] match`},
		{onResources(user("bob"), "*", "*", "*"), pods, "no subject matches"},
		{onPaths(alice, "*", "*"), pods, "spec.rules[1] has no resourceRules"},
		{onResources(alice, "list", "*", "*"), pods, first + `verbs does not cover "get"`},
		{otherGroup, pods, first + `apiGroups does not cover ""`},
		{onResources(alice, "*", "pods", "*"), pods, first + `resources does not cover "pods/status"`},
		{onResources(alice, "*", "*", "b"), pods, first + `namespaces does not cover "a"`},
		{onResources(alice, "*", "*", "*"), request("GET /api/v1/pods", "alice"), first + "clusterScope is false, and the request is in no namespace"},
		{onPaths(alice, "*", "/a/*"), request("GET /a", "alice"), `spec.rules[1].nonResourceRules[0].nonResourceURLs does not cover "/a"`},
	} {
		m := newMatcher(t, schemas{schema("a", 0, onPaths(user("nobody"), "*", "*"), test.rule)})
		if got := m.Explain(test.request).Verdicts[0].Reason; got != test.want {
			t.Errorf("got  %s\nwant %s", got, test.want)
		}
	}
}

func TestUsersTextCannotAddLines(t *testing.T) {
	const text = "a\nb\tc"
	set := schemas{schema(text, 0, onResources(user(text), "*", text, "*")), schema(text+"2", 0, onResources(group(text), "*", text, "*")), schema("z"+text, 0)}
	r := flowschema.Request{User: text, Groups: []string{text}, IsResource: true, Verb: text, APIGroup: text, Namespace: text, Resource: text}
	if got := newMatcher(t, set).Explain(r).String(); strings.Count(got, "\n") != 1+len(set) {
		t.Errorf("want two lines and one for each schema:\n%s", got)
	}
	analysis, err := flowschema.Analyze(set)
	if got := fmt.Sprint(analysis.Findings); err != nil || len(analysis.Findings) != 2 || strings.Contains(got, "\n") {
		t.Errorf("error %v, findings %s", err, got)
	}
}
