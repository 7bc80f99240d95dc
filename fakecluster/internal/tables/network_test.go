package tables

import (
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
)

func TestEndpointsAreCountedAndNotExpanded(t *testing.T) {
	subset := func(ip string, addresses, ports int) corev1.EndpointSubset {
		return corev1.EndpointSubset{
			Addresses: slices.Repeat([]corev1.EndpointAddress{{IP: ip}}, addresses),
			Ports:     slices.Repeat([]corev1.EndpointPort{{Port: 80}}, ports),
		}
	}
	for _, test := range []struct {
		reason  string
		subsets []corev1.EndpointSubset
		want    string
	}{
		{"no subset", nil, "<none>"},
		{"no ready address", []corev1.EndpointSubset{subset("", 0, 2)}, ""},
		{"no port", []corev1.EndpointSubset{subset("a", 2, 0), subset("b", 1, 1)}, "a,a,b:80"},
		{"a million pairs", []corev1.EndpointSubset{subset("a", 1, 1), subset("b", 1000, 1000), subset("c", 1, 1)}, "a:80,b:80,b:80 + 999999 more..."},
	} {
		var cells []any
		allocations := testing.AllocsPerRun(1, func() { cells = endpoints(&corev1.Endpoints{Subsets: test.subsets}, clock{}) })
		if cells[1] != test.want || allocations > 100 {
			t.Errorf("%s: got %q in %v allocations, want %q", test.reason, cells[1], allocations, test.want)
		}
	}
}
