package statefulset_test

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"github.com/kuberules/kuberules/defaults"
	"github.com/kuberules/kuberules/internal/testing/apitest"
	"github.com/kuberules/kuberules/internal/testing/recorded"
	"github.com/kuberules/kuberules/statefulset"
	"github.com/kuberules/kuberules/statefulset/statefulsettest"
)

// errorsOf calls every algorithm, and returns the errors by its name.
func errorsOf(set *statefulset.StatefulSet) map[string]error {
	second := func(_ any, err error) error { return err }
	return map[string]error{
		"MaxUnavailable":            second(set.MaxUnavailable(statefulset.RoundUp)),
		"Progress":                  second(set.Progress()),
		"OrdinalRange":              second(set.OrdinalRange()),
		"UpdateOrder":               second(set.UpdateOrder()),
		"PodName":                   second(set.PodName(0)),
		"PodOrdinal":                second(set.PodOrdinal("web-0")),
		"DNSName":                   second(set.DNSName(0, "")),
		"ClaimNames":                second(set.ClaimNames(0)),
		"PodFor":                    second(set.PodFor(0, "new")),
		"ClaimsFor":                 second(set.ClaimsFor(0)),
		"ClaimsDestroyedByScaling":  second(set.ClaimsDestroyedByScaling(set)),
		"ClaimsDestroyedByDeletion": second(set.ClaimsDestroyedByDeletion()),
		"Plan":                      second(statefulset.Plan(set, nil, now)),
		"Objects.Plan":              second(statefulset.Objects{}.Plan(set, now)),
		"Objects.Preview":           second(statefulset.Objects{}.Preview(set, now)),
		"ClaimOwners":               second(set.ClaimOwners(new(corev1.PersistentVolumeClaim), &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "web-0"}})),
		"Preview":                   second(statefulset.Preview(set, nil, now)),
	}
}

func TestEveryAlgorithmRefusesAnInvalidSpec(t *testing.T) {
	for cause, set := range map[string]*statefulset.StatefulSet{
		"nil":                      nil,
		"spec.replicas":            web(t, "replicas: -1"),
		"spec.ordinals.start":      web(t, "ordinals: {start: -1}"),
		"spec.minReadySeconds":     web(t, "minReadySeconds: -1"),
		"spec.podManagementPolicy": web(t, "podManagementPolicy: parallel"),
		"spec.updateStrategy.type": web(t, "updateStrategy: {type: Rolling}"),
		"under OnDelete":           web(t, "updateStrategy: {type: OnDelete, rollingUpdate: {}}"),
		"partition":                web(t, "updateStrategy: {rollingUpdate: {partition: -1}}"),
		"maxUnavailable":           web(t, "updateStrategy: {rollingUpdate: {maxUnavailable: 0}}"),
		"whenDeleted":              web(t, "persistentVolumeClaimRetentionPolicy: {whenDeleted: Keep}"),
		"whenScaled":               web(t, "persistentVolumeClaimRetentionPolicy: {whenScaled: Keep}"),
	} {
		for algorithm, err := range errorsOf(set) {
			if err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("%s: want an error about %s, got %v", algorithm, cause, err)
			}
		}
	}
}

func TestAlgorithmsRefuseOnlyWhatTheyRead(t *testing.T) {
	const (
		objects = " Objects.Plan Objects.Preview"
		claims  = "ClaimNames ClaimsDestroyedByDeletion ClaimsDestroyedByScaling ClaimsFor PodFor" + objects
		named   = claims + " ClaimOwners DNSName Plan PodName PodOrdinal Preview"
	)
	type set = statefulset.StatefulSet
	tests := []struct {
		reason  string
		change  func(*set)
		refused string
	}{
		{"a valid set", func(*set) {}, ""},
		{"no name", func(s *set) { s.Name = "" }, named},
		{"a name with a dot", func(s *set) { s.Name = "a.b" }, named},
		{"the last ordinal is the limit", func(s *set) { s.Spec.Ordinals.Start = math.MaxInt32 - 1 }, ""},
		{"the last ordinal is past it", func(s *set) { s.Spec.Ordinals.Start = math.MaxInt32 }, named + " OrdinalRange UpdateOrder"},
		{"a claim template without a name", func(s *set) { s.Spec.VolumeClaimTemplates[0].Name = "" }, claims},
		{"no selector", func(s *set) { s.Spec.Selector = nil }, "ClaimsFor" + objects},
		{"no serviceName", func(s *set) { s.Spec.ServiceName = "" }, "DNSName"},
		{"a bad serviceName", func(s *set) { s.Spec.ServiceName = "a.b" }, "DNSName PodFor"},
		{"a bad namespace", func(s *set) { s.Namespace = "A" }, "DNSName"},
		{"a negative count", func(s *set) { s.Status.CurrentReplicas = -1 }, "Plan Preview" + objects},
		{"more updated pods than pods", func(s *set) { s.Status.UpdatedReplicas = 1 }, "Progress"},
	}
	for _, test := range tests {
		s := web(t, "replicas: 2, ordinals: {start: 0}, serviceName: web, volumeClaimTemplates: [{metadata: {name: data}}]")
		test.change(s)
		for algorithm, err := range errorsOf(s) {
			if want := slices.Contains(strings.Fields(test.refused), algorithm); want != (err != nil) {
				t.Errorf("%s: %s gave the error %v", test.reason, algorithm, err)
			}
		}
	}
}

func TestWhatTheServerStoresCanBePlanned(t *testing.T) {
	for _, c := range recorded.Admissions(t) {
		if !c.Want.Allowed || c.File != "statefulset" && c.File != "podtemplate" {
			continue
		}
		errs := errorsOf(recorded.Decode[statefulset.StatefulSet](t, c.Want.Object))
		for _, algorithm := range []string{"MaxUnavailable", "Progress", "ClaimsFor", "Plan"} {
			if err := errs[algorithm]; err != nil && !strings.Contains(err.Error(), "cannot count past") {
				t.Errorf("%s/%s: %s: %v", c.File, c.ID, algorithm, err)
			}
		}
	}
}

func TestNoSetCausesAPanicOrIsChanged(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		set := rapid.OneOf(statefulsettest.StatefulSet(), apitest.Any[statefulset.StatefulSet]()).Draw(t, "set")
		before := set.DeepCopy()
		errorsOf(set)
		_, _ = set.Revision()
		if !reflect.DeepEqual(before, set) {
			t.Fatal("an algorithm changed the set")
		}
	})
}

func TestDefaultsChangeNoAnswer(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := drawScene(t)
		defaulted := c.Set.DeepCopy()
		defaults.StatefulSet(defaulted)
		answers := func(set *statefulset.StatefulSet) []any {
			return []any{
				must(set.OrdinalRange()), must(set.MaxUnavailable(statefulset.RoundUp)), must(set.Progress()),
				slices.Collect(must(set.UpdateOrder())), slices.Collect(must(set.ClaimsDestroyedByDeletion())),
				must(statefulset.Preview(set, c.Pods, now, c.option())),
			}
		}
		if diff := cmp.Diff(answers(c.Set), answers(defaulted)); diff != "" {
			t.Fatalf("(-before +after):\n%s", diff)
		}
	})
}
