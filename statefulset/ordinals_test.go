package statefulset_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/kuberules/kuberules/statefulset"
	"github.com/kuberules/kuberules/statefulset/statefulsettest"
)

func TestOrdinals(t *testing.T) {
	const limit = math.MaxInt32
	tests := []struct {
		reason, spec string
		all, updated []int32
	}{
		{"one replica from 0 by default", "", []int32{0}, []int32{0}},
		{"no replicas", "replicas: 0", nil, nil},
		{"the reference's numbering from 1", "replicas: 3, ordinals: {start: 1}", []int32{1, 2, 3}, []int32{3, 2, 1}},
		{"the reference's canary: replicas-1 to partition", "replicas: 4, updateStrategy: {rollingUpdate: {partition: 2}}", []int32{0, 1, 2, 3}, []int32{3, 2}},
		{"a partition counts from the start", "replicas: 3, ordinals: {start: 5}, updateStrategy: {rollingUpdate: {partition: 2}}", []int32{5, 6, 7}, []int32{7}},
		{"OnDelete updates nothing", "updateStrategy: {type: OnDelete}", []int32{0}, nil},
		{"the range ends at the limit", "replicas: 2, ordinals: {start: 2147483646}", []int32{limit - 1, limit}, []int32{limit, limit - 1}},
		{"start+partition passes it", "ordinals: {start: 2147483647}, updateStrategy: {rollingUpdate: {partition: 2147483647}}", []int32{limit}, nil},
	}
	for _, test := range tests {
		set := web(t, test.spec)
		all, updated := slices.Collect(must(set.OrdinalRange()).All()), slices.Collect(must(set.UpdateOrder()))
		if !slices.Equal(all, test.all) || !slices.Equal(updated, test.updated) {
			t.Errorf("%s: got %v, updating %v; want %v, updating %v", test.reason, all, updated, test.all, test.updated)
		}
	}
}

func TestRangeContainsWhatItYields(t *testing.T) {
	edges := []int32{math.MinInt32, -1, 0, 1, 2, 3, math.MaxInt32 - 1, math.MaxInt32}
	for _, start := range edges {
		for count := int32(-1); count < 4; count++ {
			r := statefulset.Range{Start: start, Count: count}
			for _, ordinal := range edges {
				if r.Contains(ordinal) != slices.Contains(slices.Collect(r.All()), ordinal) {
					t.Errorf("%+v: Contains and All disagree on %d", r, ordinal)
				}
			}
		}
	}
}

func TestSequencesAreLazy(t *testing.T) {
	set := web(t, `replicas: 2147483647, volumeClaimTemplates: [{metadata: {name: data}}],
		persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}`)
	if got := first(must(set.OrdinalRange()).All()); got != 0 {
		t.Errorf("the first ordinal is %d", got)
	}
	if got := first(must(set.UpdateOrder())); got != math.MaxInt32-1 {
		t.Errorf("the first ordinal to update is %d", got)
	}
	if got := first(must(set.ClaimsDestroyedByDeletion())); got != "data-web-0" {
		t.Errorf("the first claim is %q", got)
	}
}

func TestPodOrdinalUndoesPodName(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		set, ordinal := statefulsettest.StatefulSet().Draw(t, "set"), rapid.Int32Min(0).Draw(t, "ordinal")
		if got, err := set.PodOrdinal(must(set.PodName(ordinal))); got != ordinal || err != nil {
			t.Fatalf("got %d, %v", got, err)
		}
	})
}

func TestNamesThatNoPodHas(t *testing.T) {
	set := web(t, "")
	for _, name := range []string{"", "web", "web-", "-1", "web1", "web--1", "web-+1", "web-01", "web-1-2", "web-1_0", "web-2147483648", "webs-1", "db-1", "web-٣"} {
		if got, err := set.PodOrdinal(name); err == nil {
			t.Errorf("%q gave the ordinal %d", name, got)
		}
	}
	if got, err := set.PodName(-1); err == nil {
		t.Errorf("a negative ordinal gave %q", got)
	}
}

func TestDNSName(t *testing.T) {
	tests := []struct{ reason, name, namespace, domain, want string }{
		{"the reference's pattern and pod", "web", "", "", "web-3.nginx.default.svc.cluster.local"},
		{"another namespace and domain", "web", "prod", "k8s.example", "web-3.nginx.prod.svc.k8s.example"},
		{"a rooted domain", "web", "", "k8s.example.", "web-3.nginx.default.svc.k8s.example."},
		{"a malformed domain", "web", "", ".local", ""},
		{"a name too long in all", "web", "", strings.Repeat("a.", 120) + "a", ""},
		{"a pod name too long for a label", strings.Repeat("n", 62), "", "", ""},
	}
	for _, test := range tests {
		set := web(t, "serviceName: nginx")
		set.Name, set.Namespace = test.name, test.namespace
		if got, err := set.DNSName(3, test.domain); got != test.want || (err != nil) != (test.want == "") {
			t.Errorf("%s: got %q, %v; want %q", test.reason, got, err, test.want)
		}
	}
}
