package flowschema_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kuberules/kuberules/flowschema"
	"github.com/kuberules/kuberules/internal/testing/recorded"
)

type classifyCase struct {
	ID             string
	PriorityLevels []string
	Schemas        schemas
	Requests       []struct {
		User, Method, URL string
		Groups            []string
		Attributes        flowschema.Request
		Want              struct {
			FlowSchema, PriorityLevel string
			Distinguisher             *string
		}
	}
	Unclassified []struct{ Method, URL string }
}

func classifyCases(t *testing.T) []classifyCase {
	return recorded.Cases[classifyCase](t, "classify/classify")
}

func TestParseRequestAsRecorded(t *testing.T) {
	for _, c := range classifyCases(t) {
		for _, r := range c.Requests {
			got, err := flowschema.ParseRequest(r.Method, r.URL)
			if diff := cmp.Diff(r.Attributes, got); err != nil || diff != "" || !got.Classified() {
				t.Errorf("%s %s: error %v, classified %t (-server +ours):\n%s", r.Method, r.URL, err, got.Classified(), diff)
			}
		}
		for _, r := range c.Unclassified {
			if got, err := flowschema.ParseRequest(r.Method, r.URL); err == nil && got.Classified() {
				t.Errorf("%s %s is classified, but the server picked no schema", r.Method, r.URL)
			}
		}
	}
}

func TestMatchAsRecorded(t *testing.T) {
	for _, c := range classifyCases(t) {
		t.Run(c.ID, func(t *testing.T) {
			levels := flowschema.WithPriorityLevels(c.PriorityLevels...)
			m := newMatcher(t, c.Schemas, levels)
			analysis, err := flowschema.Analyze(c.Schemas, levels)
			if err != nil {
				t.Fatal(err)
			}
			for _, r := range c.Requests {
				request := r.Attributes
				request.User, request.Groups = r.User, r.Groups
				got, ok := m.Match(request)
				if !ok || got.Schema != r.Want.FlowSchema || got.PriorityLevel != r.Want.PriorityLevel {
					t.Errorf("%v: got %+v, want %+v", request, got, r.Want)
				}
				if want := r.Want.Distinguisher; want != nil && got.Distinguisher != *want {
					t.Errorf("%v: distinguisher %q, want %q", request, got.Distinguisher, *want)
				}
				if _, ok := analysis.Proofs[r.Want.FlowSchema]; !ok {
					t.Errorf("the analysis says that %s never wins, but it won %v", r.Want.FlowSchema, request)
				}
			}
		})
	}
}

func TestBuiltinAsRecorded(t *testing.T) {
	cases := classifyCases(t)
	want := schemas(newScan(cases[slices.IndexFunc(cases, func(c classifyCase) bool { return c.ID == "built-in" })].Schemas))
	for i := range want {
		want[i].Status = flowschema.Status{}
	}
	for _, schema := range flowschema.Builtin() {
		schema.Spec.Rules[0].Subjects[0].Kind = "changed by an earlier caller"
	}
	if diff := cmp.Diff(want, flowschema.Builtin()); diff != "" {
		t.Errorf("(-server +ours):\n%s", diff)
	}
}

func TestSpecsAreRefusedAsRecorded(t *testing.T) {
	verdicts := map[bool]int{}
	for _, c := range recorded.Admissions(t) {
		if !strings.HasPrefix(c.File, "flowschema") || c.Op != "create" || c.Want.Malformed {
			continue
		}
		schema := recorded.Decode[flowschema.FlowSchema](t, c.Object)
		// A fault at "spec" itself is a reserved schema that differs from the built-in one.
		want := slices.ContainsFunc(c.Want.Errors, func(e recorded.Cause) bool { return strings.HasPrefix(e.Field, "spec.") })
		if _, err := schema.Matches(flowschema.Request{}); (err != nil) != want {
			t.Errorf("%s, %s: error %v, but the server said %v", c.File, c.ID, err, c.Want.Errors)
		}
		verdicts[want]++
	}
	if verdicts[true] == 0 || verdicts[false] == 0 {
		t.Errorf("cases by refusal: %v", verdicts)
	}
}

func TestBuiltinOfEachClusterAsRecorded(t *testing.T) {
	for config, objects := range recorded.Builtins[flowschema.Spec](t, "flowschemas") {
		var stored schemas
		for _, o := range objects {
			schema := flowschema.FlowSchema{Spec: o.Spec}
			schema.APIVersion, schema.Kind, schema.Name = flowschema.V1, "FlowSchema", o.Metadata.Name
			stored = append(stored, schema)
		}
		if diff := cmp.Diff(schemas(newScan(stored)), flowschema.BuiltinFor(config)); diff != "" {
			t.Errorf("%v (-server +ours):\n%s", config, diff)
		}
	}
}
