package endpoints_test

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"github.com/kuberules/kuberules/endpoints"
	"github.com/kuberules/kuberules/endpoints/endpointstest"
)

const manager = "operator.example.com"

func toSlices(t rapid.TB, e *endpoints.Endpoints) []discoveryv1.EndpointSlice {
	t.Helper()
	list, err := e.ToSlices(manager)
	if err != nil {
		t.Fatal(err)
	}
	return list
}

func fromSlices(t rapid.TB, list []discoveryv1.EndpointSlice) *endpoints.Endpoints {
	t.Helper()
	e, err := endpoints.FromSlices(list)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestToSlicesSplits(t *testing.T) {
	tests := []struct {
		reason string
		in     []endpoints.Subset
		want   []string // name, endpoints x ports
	}{
		{"no addresses", nil, nil},
		{"no ports", subsets("10.0.0.1"), []string{"web-ipv4-0 1x0"}},
		{"by family", subsets("fd00::1 ::ffff:10.0.0.1 !10.0.0.2 | a:1"), []string{"web-ipv4-0 2x1", "web-ipv6-0 1x1"}},
		{"a slice cannot repeat a port name", subsets("10.0.0.1 | a:1 a:2 b:3"), []string{"web-ipv4-0 1x2", "web-ipv4-1 1x1"}},
		{"at the limits", []endpoints.Subset{product(1000, 100)}, []string{"web-ipv4-0 1000x100"}},
		{"past the limits", []endpoints.Subset{product(1001, 101)},
			[]string{"web-ipv4-0 1000x100", "web-ipv4-1 1000x1", "web-ipv4-2 1x100", "web-ipv4-3 1x1"}},
	}
	for _, test := range tests {
		list := toSlices(t, object(test.in))
		var got []string
		for _, s := range list {
			got = append(got, fmt.Sprintf("%s %dx%d", s.Name, len(s.Endpoints), len(s.Ports)))
		}
		wantSame(t, test.reason, test.want, got)
		wantSame(t, test.reason+": Equal on the way back", true, endpoints.Equal(test.in, fromSlices(t, list).Subsets))
	}
}

func TestToSlicesMetadata(t *testing.T) {
	e := object(subsets("10.0.0.1"))
	e.UID, e.ResourceVersion, e.Finalizers = "uid", "7", []string{"example.com/hold"}
	e.Labels = map[string]string{discoveryv1.LabelSkipMirror: "true", discoveryv1.LabelManagedBy: "other"}
	e.Annotations = map[string]string{"note": "kept", corev1.LastAppliedConfigAnnotation: "{}"}
	e.OwnerReferences = []metav1.OwnerReference{{APIVersion: "v1", Kind: "Service", Name: "web", UID: "service"}}
	wantSame(t, "metadata", metav1.ObjectMeta{
		Name:            "web-ipv4-0",
		Namespace:       "default",
		Labels:          map[string]string{discoveryv1.LabelSkipMirror: "true", discoveryv1.LabelManagedBy: manager, discoveryv1.LabelServiceName: "web"},
		Annotations:     map[string]string{"note": "kept"},
		OwnerReferences: e.OwnerReferences,
	}, toSlices(t, e)[0].ObjectMeta)
}

func TestToSlicesRefuses(t *testing.T) {
	tests := []struct {
		reason, managedBy string
		meta              metav1.ObjectMeta
		want              string // in the error; empty for none
	}{
		{"the namespace may be left out", manager, metav1.ObjectMeta{Name: "web"}, ""},
		{"no manager", "", metav1.ObjectMeta{Name: "web"}, "must be a label value"},
		{"a label value has no slash", "example.com/operator", metav1.ObjectMeta{Name: "web"}, "must be a label value"},
		{"the slice controller", "endpointslice-controller.k8s.io", metav1.ObjectMeta{Name: "web"}, "names a controller"},
		{"the mirroring controller", "endpointslicemirroring-controller.k8s.io", metav1.ObjectMeta{Name: "web"}, "names a controller"},
		{"no name", manager, metav1.ObjectMeta{GenerateName: "web-"}, "metadata.name"},
		{"a name too long for a label", manager, metav1.ObjectMeta{Name: strings.Repeat("a", 64)}, "metadata.name"},
		{"a name in capitals", manager, metav1.ObjectMeta{Name: "Web"}, "metadata.name"},
		{"an invalid label", manager, metav1.ObjectMeta{Name: "web", Labels: map[string]string{"a b": ""}}, "metadata.labels"},
	}
	for _, test := range tests {
		e := endpoints.Endpoints{ObjectMeta: test.meta, Subsets: subsets("10.0.0.1")}
		_, err := e.ToSlices(test.managedBy)
		if (err == nil) != (test.want == "") || !strings.Contains(fmt.Sprint(err), test.want) {
			t.Errorf("%s: got %v, want %q", test.reason, err, test.want)
		}
	}
}

func TestSlicesThereAndBack(t *testing.T) {
	withAddresses := endpointstest.Endpoints().Filter(func(e *endpoints.Endpoints) bool { return len(e.Subsets) > 0 })
	rapid.Check(t, func(t *rapid.T) {
		e := withAddresses.Draw(t, "e")
		list := toSlices(t, e)
		e.Subsets = regrouped(t, e.Subsets)
		wantSame(t, "slices of equal subsets", list, toSlices(t, e))
		e.Subsets = endpoints.Pack(e.Subsets)
		wantSame(t, "on the way back", e, fromSlices(t, shuffled(t, list)))
	})
}

func TestSlicesShareNoMemory(t *testing.T) {
	fresh := func() *endpoints.Endpoints {
		e := object(subsets("10.0.0.1,node=n,target=p fd00::1 | a:1/TCP/h2"))
		e.Labels, e.Annotations = map[string]string{"a": "b"}, map[string]string{"a": "b"}
		return e
	}
	e := fresh()
	mirrored, converted := endpoints.Mirror(e), toSlices(t, e)
	wantSame(t, "argument", fresh(), e)
	for _, changed := range []*endpoints.Endpoints{e, fromSlices(t, converted)} {
		scribble(changed.Subsets)
		changed.Labels["a"], changed.Annotations["a"] = "changed", "changed"
	}
	wantSame(t, "Mirror", endpoints.Mirror(fresh()), mirrored)
	wantSame(t, "ToSlices", toSlices(t, fresh()), converted)

	converted[0].Labels["a"], *converted[0].Ports[0].Port = "changed", 2
	wantSame(t, "the other slice", toSlices(t, fresh())[1], converted[1])
}
