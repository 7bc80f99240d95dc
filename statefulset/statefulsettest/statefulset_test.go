package statefulsettest_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"github.com/kuberules/kuberules/statefulset"
	"github.com/kuberules/kuberules/statefulset/statefulsettest"
)

func TestSetsSurviveJSON(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		set := statefulsettest.StatefulSet().Draw(t, "set")
		data, err := json.Marshal(set)
		if err != nil {
			t.Fatal(err)
		}
		var back *statefulset.StatefulSet
		if err := json.Unmarshal(data, &back); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(set, back, statefulsettest.CmpOptions()); diff != "" {
			t.Fatalf("(-generated +decoded):\n%s", diff)
		}
	})
}

func TestSetsAreVaried(t *testing.T) {
	var all strings.Builder
	for seed := range 300 {
		if err := json.NewEncoder(&all).Encode(statefulsettest.StatefulSet().Example(seed)); err != nil {
			t.Fatal(err)
		}
	}
	for _, want := range []string{
		`"replicas":0`, `"Parallel"`, `"OnDelete"`, `"updateStrategy":{"type":"RollingUpdate"}`, `"updateStrategy":{}`,
		`%"`, `"start":21474836`, `"serviceName":""`, `"whenScaled":"Delete"`, `"matchExpressions"`, `"volumeDevices"`,
		`"initContainers"`, `"projected"`, `"ephemeral"`, `"grpc"`, `"podAntiAffinity"`, `"resourceFieldRef"`,
	} {
		if !strings.Contains(all.String(), want) {
			t.Errorf("none of 300 sets has %s", want)
		}
	}
}

func TestCmpOptions(t *testing.T) {
	cpu := func(s string) corev1.ResourceList { return corev1.ResourceList{"cpu": resource.MustParse(s)} }
	at := func(ms int64) *metav1.Time { return &metav1.Time{Time: time.UnixMilli(ms)} }
	one := statefulset.DefaultReplicas
	tests := []struct {
		reason string
		a, b   any
		equal  bool
	}{
		{"one quantity, two spellings", cpu("1000m"), cpu("1"), true},
		{"two quantities", cpu("1001m"), cpu("1"), false},
		{"JSON drops fractions of a second", at(1000), at(1999), true},
		{"whole seconds count", at(1999), at(2000), false},
		{"a time is not no time", at(0), (*metav1.Time)(nil), false},
		{"JSON drops empty lists", statefulset.Status{}, statefulset.Status{Conditions: []statefulset.Condition{}}, true},
		{"defaults are not filled in", statefulset.Spec{}, statefulset.Spec{Replicas: &one}, false},
	}
	for _, test := range tests {
		if got := cmp.Equal(test.a, test.b, statefulsettest.CmpOptions()); got != test.equal {
			t.Errorf("%s: equal is %t", test.reason, got)
		}
	}
}

func ExampleStatefulSet() {
	// In a test, call Draw inside rapid.Check.
	set := statefulsettest.StatefulSet().Example(1)
	allowed, err := set.MaxUnavailable(statefulset.RoundDown)
	fmt.Println(set.Kind, allowed >= 1, err)
	// Output: StatefulSet true <nil>
}

func ExampleCmpOptions() {
	sent := &statefulset.StatefulSet{ObjectMeta: metav1.ObjectMeta{Name: "web", Labels: map[string]string{}}}
	stored := &statefulset.StatefulSet{ObjectMeta: metav1.ObjectMeta{Name: "web"}}
	fmt.Println(cmp.Equal(sent, stored), cmp.Equal(sent, stored, statefulsettest.CmpOptions()))
	// Output: false true
}
