package statefulset_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	patchtags "k8s.io/apimachinery/third_party/forked/golang/json"

	"github.com/kuberules/kuberules/internal/testing/apitest"
	"github.com/kuberules/kuberules/internal/testing/recorded"
	"github.com/kuberules/kuberules/statefulset"
)

func TestSameFieldsAsAPI(t *testing.T) {
	apitest.SameFields[statefulset.List, appsv1.StatefulSetList](t)
}

func TestRoundTrip(t *testing.T) {
	apitest.RoundTrip(t, statefulset.FromAPI, (*statefulset.StatefulSet).ToAPI)
}

func TestSpecRoundTrip(t *testing.T) {
	apitest.RoundTrip(t, statefulset.SpecFromAPI, (*statefulset.Spec).ToAPI)
}

func TestAddToScheme(t *testing.T) {
	apitest.Scheme[*statefulset.StatefulSet, *statefulset.List](t, statefulset.AddToScheme,
		appsv1.SchemeGroupVersion.WithKind("StatefulSet"))
}

func TestConversionsShareAndDeepCopyDoesNot(t *testing.T) {
	in := recorded.Bench[appsv1.StatefulSet](t, "statefulset")
	ours := statefulset.FromAPI(in)
	shared, separate := ours.ToAPI(), ours.DeepCopy().ToAPI()

	in.Spec.Template.Labels["changed"] = "yes"
	in.Spec.Template.Spec.Containers[0].Name = "changed"
	in.Spec.VolumeClaimTemplates[0].Name = "changed"
	*in.Spec.Replicas++

	if diff := cmp.Diff(in, shared); diff != "" {
		t.Errorf("the conversions did not share (-changed +converted):\n%s", diff)
	}
	if diff := cmp.Diff(recorded.Bench[appsv1.StatefulSet](t, "statefulset"), separate); diff != "" {
		t.Errorf("the deep copy changed (-original +copy):\n%s", diff)
	}
}

// Package strategicpatch would add ten modules to go.mod, so this asks the
// function from which it learns how to merge a field.
func TestStrategicMergePatchMetadata(t *testing.T) {
	tests := []struct {
		reason     string
		parent     any
		field      string
		strategies []string
		key        string
	}{
		{"conditions merge by type", statefulset.Status{}, "conditions", []string{"merge"}, "type"},
		{"claim templates are replaced whole", statefulset.Spec{}, "volumeClaimTemplates", []string{""}, ""},
	}
	for _, test := range tests {
		_, strategies, key, err := patchtags.LookupPatchMetadataForStruct(reflect.TypeOf(test.parent), test.field)
		if err != nil || !slices.Equal(strategies, test.strategies) || key != test.key {
			t.Errorf("%s: got %q by %q, %v", test.reason, strategies, key, err)
		}
	}
}
