package flowschema_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	flowcontrolv1 "k8s.io/api/flowcontrol/v1"
	flowcontrolv1beta1 "k8s.io/api/flowcontrol/v1beta1"
	flowcontrolv1beta2 "k8s.io/api/flowcontrol/v1beta2"
	flowcontrolv1beta3 "k8s.io/api/flowcontrol/v1beta3"
	patchmeta "k8s.io/apimachinery/third_party/forked/golang/json"

	"github.com/kuberules/kuberules/flowschema"
	"github.com/kuberules/kuberules/flowschema/flowschematest"
	"github.com/kuberules/kuberules/internal/testing/apitest"
	"github.com/kuberules/kuberules/internal/testing/recorded"
)

func TestRoundTrip(t *testing.T) {
	t.Run("v1", func(t *testing.T) {
		apitest.RoundTrip(t, flowschema.FromAPI, (*flowschema.FlowSchema).ToAPI)
	})
	t.Run("v1beta2", func(t *testing.T) {
		apitest.RoundTrip(t, flowschema.FromAPIV1beta2, (*flowschema.FlowSchema).ToAPIV1beta2)
	})
}

func TestSameFieldsAsTheAPI(t *testing.T) {
	apitest.SameFields[flowschema.List, flowcontrolv1.FlowSchemaList](t)
	apitest.SameFields[flowschema.List, flowcontrolv1beta3.FlowSchemaList](t)
}

func TestAddToScheme(t *testing.T) {
	apitest.Scheme[*flowschema.FlowSchema, *flowschema.List](t, flowschema.AddToScheme,
		flowcontrolv1.SchemeGroupVersion.WithKind("FlowSchema"),
		flowcontrolv1beta1.SchemeGroupVersion.WithKind("FlowSchema"),
		flowcontrolv1beta2.SchemeGroupVersion.WithKind("FlowSchema"),
		flowcontrolv1beta3.SchemeGroupVersion.WithKind("FlowSchema"),
	)
}

func TestToAPISetsItsOwnVersion(t *testing.T) {
	for _, version := range []string{flowschema.V1beta1, flowschema.V1beta2, flowschema.V1beta3, flowschema.V1, ""} {
		var schema flowschema.FlowSchema
		schema.APIVersion = version
		want := [2]string{flowschema.V1, flowschema.V1beta2}
		if version == "" {
			want = [2]string{}
		}
		if got := [2]string{schema.ToAPI().APIVersion, schema.ToAPIV1beta2().APIVersion}; got != want {
			t.Errorf("from %q: got %q, want %q", version, got, want)
		}
	}
}

func TestWhatConversionShares(t *testing.T) {
	type object = *flowschema.FlowSchema
	for _, test := range []struct {
		reason string
		change func(object)
		shared bool
	}{
		{"labels", func(f object) { f.Labels["team"] = "changed" }, true},
		{"a subject's member", func(f object) { f.Spec.Rules[0].Subjects[0].ServiceAccount.Name = "changed" }, true},
		{"a list of strings", func(f object) { f.Spec.Rules[0].ResourceRules[0].Verbs[0] = "changed" }, true},
		{"the list of rules", func(f object) { f.Spec.Rules[0] = flowschema.Rule{} }, false},
		{"the list of subjects", func(f object) { f.Spec.Rules[0].Subjects[0].Kind = "changed" }, false},
		{"the distinguisher", func(f object) { f.Spec.DistinguisherMethod.Type = "changed" }, false},
		{"conditions", func(f object) { f.Status.Conditions[0].Reason = "changed" }, false},
	} {
		for version, convert := range map[string]func(object) object{
			"v1":      func(f object) object { return flowschema.FromAPI(f.ToAPI()) },
			"v1beta2": func(f object) object { return flowschema.FromAPIV1beta2(f.ToAPIV1beta2()) },
		} {
			original := recorded.Bench[flowschema.FlowSchema](t, "flowschema")
			original.Labels, original.Status.Conditions = map[string]string{}, make([]flowschema.Condition, 1)
			before := original.DeepCopy()
			test.change(convert(original))
			if shared := !cmp.Equal(before, original, flowschematest.CmpOptions()); shared != test.shared {
				t.Errorf("%s, %s: shared is %t", version, test.reason, shared)
			}
		}
	}
}

// Package strategicpatch would add nine modules to go.mod, so this asks the
// function through which it learns how to merge a field.
func TestStrategicMergePatchMergesOnlyConditions(t *testing.T) {
	_, strategies, key, err := patchmeta.LookupPatchMetadataForStruct(reflect.TypeFor[flowschema.Status](), "conditions")
	if err != nil || !slices.Equal(strategies, []string{"merge"}) || key != "type" {
		t.Errorf("conditions: strategies %q, key %q, error %v", strategies, key, err)
	}
	_, strategies, _, err = patchmeta.LookupPatchMetadataForStruct(reflect.TypeFor[flowschema.Spec](), "rules")
	if err != nil || slices.Contains(strategies, "merge") {
		t.Errorf("rules: strategies %q, error %v", strategies, err)
	}
}
