package flowschematest_test

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"github.com/kuberules/kuberules/flowschema"
	"github.com/kuberules/kuberules/flowschema/flowschematest"
)

func TestSchemasJoinTheBuiltinOnesAndSurviveJSON(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		schema := flowschematest.FlowSchema().Draw(t, "schema")
		if _, err := flowschema.NewMatcher(append(flowschema.Builtin(), *schema)); err != nil {
			t.Fatal(err)
		}
		data, err := json.Marshal(schema)
		if err != nil {
			t.Fatal(err)
		}
		decoded := new(flowschema.FlowSchema)
		if err := json.Unmarshal(data, decoded); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(schema, decoded, flowschematest.CmpOptions()); diff != "" {
			t.Fatal(diff)
		}
	})
}

// A generator whose requests never match, or always do, would find no faults.
func TestRequestsBothMatchAndMiss(t *testing.T) {
	const draws = 500
	schemas, requests := flowschematest.FlowSchema(), flowschematest.Request()
	counts := map[[2]bool]int{}
	for seed := range draws {
		request := requests.Example(seed)
		matches, err := schemas.Example(draws + seed).Matches(request)
		if err != nil {
			t.Fatal(err)
		}
		counts[[2]bool{request.IsResource, matches}]++
	}
	for _, class := range [][2]bool{{true, true}, {true, false}, {false, true}, {false, false}} {
		if counts[class] < draws/50 {
			t.Errorf("resource %t, matching %t: only %d of %d requests", class[0], class[1], counts[class], draws)
		}
	}
}

func TestCmpOptions(t *testing.T) {
	at := func(nanoseconds int64) flowschema.Status {
		return flowschema.Status{Conditions: []flowschema.Condition{{LastTransitionTime: metav1.NewTime(time.Unix(1, nanoseconds))}}}
	}
	for _, test := range []struct {
		reason string
		a, b   any
		want   bool
	}{
		{"nil equals empty", flowschema.Spec{}, flowschema.Spec{Rules: []flowschema.Rule{}}, true},
		{"JSON drops fractions of a second", at(0), at(5), true},
		{"whole seconds count", at(0), at(1e9), false},
		{"nothing is defaulted", flowschema.Spec{}, flowschema.Spec{MatchingPrecedence: 1000}, false},
	} {
		if got := cmp.Equal(test.a, test.b, flowschematest.CmpOptions()); got != test.want {
			t.Errorf("%s: equal is %t", test.reason, got)
		}
	}
}

func Example() {
	// In a test, draw inside rapid.Check instead of calling Example.
	schema := flowschematest.FlowSchema().Example(1)
	request := flowschematest.Request().Example(1)

	matcher, err := flowschema.NewMatcher(append(flowschema.Builtin(), *schema))
	_, placed := matcher.Match(request)
	fmt.Println(err, placed, cmp.Equal(schema, schema.DeepCopy(), flowschematest.CmpOptions()))
	// Output: <nil> true true
}
