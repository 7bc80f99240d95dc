package apitest

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

// RoundTrip checks a pair of conversions on [Any] value of API: there and back
// loses nothing, not even nil against empty; the argument is left as it was;
// both types write the same JSON; and nil gives nil.
func RoundTrip[Ours, API any](t *testing.T, from func(*API) *Ours, to func(*Ours) *API) {
	t.Helper()
	if from(nil) != nil || to(nil) != nil {
		t.Error("nil was not converted to nil")
	}
	rapid.Check(t, func(t *rapid.T) {
		in := Any[API]().Draw(t, "in")
		want := marshal(t, in)
		ours := from(in)
		if back := to(ours); !reflect.DeepEqual(in, back) {
			t.Fatalf("the round trip changed the value (-in +back):\n%s", cmp.Diff(in, back))
		}
		if diff := cmp.Diff(want, marshal(t, ours)); diff != "" {
			t.Fatalf("the JSON differs (-k8s.io/api +ours):\n%s", diff)
		}
		if diff := cmp.Diff(want, marshal(t, in)); diff != "" {
			t.Fatalf("the argument changed (-before +after):\n%s", diff)
		}
	})
}

func marshal(t *rapid.T, value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
