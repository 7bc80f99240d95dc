package endpoints_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberules/kuberules/endpoints"
	"github.com/kuberules/kuberules/internal/testing/recorded"
)

type recordedSlice struct {
	Labels, Annotations map[string]string
	AddressType         discoveryv1.AddressType
	Ports               []discoveryv1.EndpointPort
	Endpoints           []discoveryv1.Endpoint
}

// unordered returns the JSON of each item, sorted.
func unordered[T any](t *testing.T, items []T) []string {
	var texts []string
	for _, item := range items {
		text, err := json.Marshal(item)
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, string(text))
	}
	slices.Sort(texts)
	return texts
}

func unorderedSlices(t *testing.T, list []recordedSlice) []string {
	var texts []string
	for _, s := range list {
		texts = append(texts, fmt.Sprintln(s.Labels, s.Annotations, s.AddressType, unordered(t, s.Ports), unordered(t, s.Endpoints)))
	}
	slices.Sort(texts)
	return texts
}

func TestMirrorAsRecorded(t *testing.T) {
	type mirrorCase struct {
		ID        string
		Endpoints *endpoints.Endpoints
		Want      []recordedSlice
	}
	for _, c := range recorded.Cases[mirrorCase](t, "mirror/mirror") {
		if strings.HasPrefix(c.ID, "quirk/app-protocol-") {
			continue // the accident that Mirror says it does not reproduce
		}
		wantSame(t, c.ID, unorderedSlices(t, c.Want), unorderedSlices(t, asRecorded(endpoints.Mirror(c.Endpoints))))
	}
}

func TestMirrorAsRecordedOnEachRelease(t *testing.T) {
	type mirrorCase struct {
		ID        string
		Endpoints *endpoints.Endpoints
		Answers   recorded.Answers[[]recordedSlice]
	}
	for _, c := range recorded.Cases[mirrorCase](t, "mirror/releases") {
		for config, want := range c.Answers.All(t) {
			wantSame(t, fmt.Sprint(c.ID, " on ", config), unorderedSlices(t, want), unorderedSlices(t, asRecorded(endpoints.MirrorFor(config, c.Endpoints))))
		}
	}
}

func asRecorded(list []discoveryv1.EndpointSlice) (out []recordedSlice) {
	for _, s := range list {
		out = append(out, recordedSlice{s.Labels, s.Annotations, s.AddressType, s.Ports, s.Endpoints})
	}
	return out
}

// outline writes slices in the shorthand that [subsets] reads, without details.
func outline(list []discoveryv1.EndpointSlice) []string {
	var lines []string
	for _, s := range list {
		var words []string
		for _, e := range s.Endpoints {
			word := e.Addresses[0]
			if !*e.Conditions.Ready {
				word = "!" + word
			}
			words = append(words, word)
		}
		words = append(words, "|")
		for _, p := range s.Ports {
			words = append(words, fmt.Sprintf("%s:%d/%s", *p.Name, *p.Port, *p.Protocol))
		}
		lines = append(lines, strings.Join(words, " "))
	}
	return lines
}

func TestMirror(t *testing.T) {
	tests := []struct {
		reason string
		in     []endpoints.Subset
		want   []string
	}{
		{"an empty protocol is TCP", subsets("10.0.0.1 | a:1", "10.0.0.2 | a:1/TCP"), []string{"10.0.0.1 10.0.0.2 | a:1/TCP"}},
		{"slices come by port, then by family", subsets("10.0.0.2 | b:2", "fd00::1 10.0.0.1 | a:1"),
			[]string{"10.0.0.1 | a:1/TCP", "fd00::1 | a:1/TCP", "10.0.0.2 | b:2/TCP"}},
		{"a slice may have an unnamed port beside others", subsets("10.0.0.1 | :1", "10.0.0.1 | b:2"), []string{"10.0.0.1 | :1/TCP b:2/TCP"}},
		{"a subset without ports vanishes into one with the same addresses", subsets("10.0.0.1", "10.0.0.1 | a:1"), []string{"10.0.0.1 | a:1/TCP"}},
		{"two spellings keep ports apart", subsets("010.0.0.1 | a:1", "10.0.0.1 | b:2"), []string{"10.0.0.1 | a:1/TCP", "10.0.0.1 | b:2/TCP"}},
		{"not ready wins across spellings", subsets("10.0.0.1 !010.0.0.1 | a:1"), []string{"!10.0.0.1 | a:1/TCP"}},
		{"targets that differ only in uid are one in a slice", subsets("10.0.0.1,target=p/1 10.0.0.1,target=p/2 | a:1"), []string{"10.0.0.1 | a:1/TCP"}},
		{"the server refuses that many ports", []endpoints.Subset{product(1, 20_001)}, nil},
	}
	for _, test := range tests {
		wantSame(t, test.reason, test.want, outline(endpoints.Mirror(object(test.in))))
	}
}

func TestMirrorMetadata(t *testing.T) {
	e, yes := object(subsets("10.0.0.1")), true
	e.UID, e.TypeMeta = "uid", metav1.TypeMeta{}
	wantSame(t, "metadata", metav1.ObjectMeta{
		GenerateName: "web-",
		Namespace:    "default",
		Labels:       map[string]string{discoveryv1.LabelServiceName: "web", discoveryv1.LabelManagedBy: "endpointslicemirroring-controller.k8s.io"},
		OwnerReferences: []metav1.OwnerReference{
			{APIVersion: "v1", Kind: "Endpoints", Name: "web", UID: "uid", Controller: &yes, BlockOwnerDeletion: &yes},
		},
	}, endpoints.Mirror(e)[0].ObjectMeta)
}
