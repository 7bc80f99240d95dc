package apitest

import (
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestDifferences(t *testing.T) {
	type item struct{ A, B string }
	type api struct {
		Items []item `json:"items" patchMergeKey:"a"`
	}
	type (
		word string
		same struct {
			Items []struct{ A, B word } `json:"items" patchMergeKey:"a"`
		}
		renamed struct {
			Items []struct{ A, C string } `json:"items" patchMergeKey:"a"`
		}
		retagged struct {
			Items []item `json:"items,omitempty"`
		}
		reshaped struct {
			Items *item `json:"items" patchMergeKey:"a"`
		}
	)
	tests := []struct {
		reason string
		ours   any
		want   []string
	}{
		{"a named string is still a string", same{}, nil},
		{"fields are compared at depth, both ways", renamed{}, []string{".Items.B: is missing", ".Items.C: is not in k8s.io/api"}},
		{"tags count", retagged{}, []string{
			`.Items: has json:"items,omitempty", and "items" in k8s.io/api`,
			`.Items: has patchMergeKey:"", and "a" in k8s.io/api`,
		}},
		{"a pointer is no slice", reshaped{}, []string{".Items: is *apitest.item, and []apitest.item in k8s.io/api"}},
	}
	for _, test := range tests {
		got := differences("", reflect.TypeOf(test.ours), reflect.TypeFor[api]())
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", test.reason, diff)
		}
	}
}

func TestAnyMakesNilEmptyAndFilled(t *testing.T) {
	type value struct {
		Pointer *int32
		Slice   []string
		Map     map[string]bool
	}
	type state struct {
		field           string
		isNil, isFilled bool
	}
	seen := map[state]bool{}
	for seed := range 200 {
		v := Any[value]().Example(seed)
		seen[state{"Pointer", v.Pointer == nil, v.Pointer != nil && *v.Pointer != 0}] = true
		seen[state{"Slice", v.Slice == nil, len(v.Slice) > 0}] = true
		seen[state{"Map", v.Map == nil, len(v.Map) > 0}] = true
	}
	if len(seen) != 9 {
		t.Errorf("want three states of each of three fields, got %v", seen)
	}
}
