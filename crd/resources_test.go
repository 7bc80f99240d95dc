package crd_test

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/internal/value/lists"
	"github.com/kuberules/kuberules/patch"
)

// content returns the spec and the status as JSON.
func content(obj *unstructured.Unstructured) string {
	if obj == nil {
		return ""
	}
	return string(must(json.Marshal([]any{obj.Object["spec"], obj.Object["status"]})))
}

func TestCreate(t *testing.T) {
	for _, test := range []struct {
		reason, sent, stored string
		errors               []string
	}{
		{"a default", "spec: {}", `[{"replicas":1},{"replicas":0}]`, nil},
		{"no default below what is absent", "", `[null,{"replicas":0}]`, nil},
		{"an unknown field is pruned", "spec: {replicas: 2, colour: red}", `[{"replicas":2},{"replicas":0}]`, nil},
		{"a null gives way unless it is allowed", "spec: {replicas: null, size: null, note: null}", `[{"note":null,"replicas":1},{"replicas":0}]`, nil},
		{"a status gives way to its default", "status: {replicas: 3}", `[null,{"replicas":0}]`, nil},
		{"a bound", "spec: {replicas: -1}", "", []string{"spec.replicas: Invalid value", ".spec.replicas: Invalid value"}},
		{"a number beyond its format", "spec: {ports: [{name: a, port: 2147483648}]}", "", []string{"<nil>: Invalid value"}},
		{"a rule", "spec: {size: 3}", "", []string{"spec.size: Invalid value"}},
		{"a wrong type keeps the rules from running", "spec: {size: a}", "", []string{"spec.size: Invalid value", "<nil>: Invalid value"}},
		{"a repeated key", "spec: {ports: [{name: a}, {name: a}]}", "", []string{"spec.ports[1]: Duplicate value"}},
		{"an embedded resource", "spec: {template: {apiVersion: v1}}", "", []string{"spec.template.kind: Required value", "<nil>: Invalid value"}},
		{"the metadata", "metadata: {name: W}", "", []string{"metadata.name: Invalid value"}},
	} {
		result, _ := admission.Create(widget(test.sent), widgets().Option())
		if diff := cmp.Diff(test.errors, errorNames(result.Errors)) + cmp.Diff(test.stored, content(result.Object)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", test.reason, diff)
		}
	}
	if _, err := admission.Create(widget("apiVersion: example.com/v1alpha1"), widgets().Option()); err == nil {
		t.Error("a version that is not served is taken")
	}
}

func TestANumberBeyondItsFormatIsNamedByItsPath(t *testing.T) {
	result, _ := admission.Create(widget("spec: {ports: [{name: a, port: 2147483648}, {name: b, port: 1}, {name: c, port: -2147483649}]}"), widgets().Option())
	want := []string{"spec.ports[0].port must fit the format int32", "spec.ports[2].port must fit the format int32"}
	if diff := cmp.Diff(want, lists.Map(result.Errors, func(err *field.Error) string { return err.Detail })); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestUpdate(t *testing.T) {
	const old = "metadata: {generation: 1}, spec: {class: a, size: 3, replicas: 1}, status: {replicas: 1}"
	for _, test := range []struct {
		reason, sent string
		generation   int64
		errors       []string
	}{
		{"a default is no change, and an old fault may stay", "spec: {class: a, size: 3}", 1, nil},
		{"nor is a label or the status", "metadata: {labels: {a: b}}, spec: {class: a, size: 3}, status: {replicas: 2}", 1, nil},
		{"the spec is", "spec: {class: a, size: 4}", 2, nil},
		{"a new fault is refused", "spec: {class: a, size: 5}", 0, []string{"spec.size: Invalid value"}},
		{"a transition rule", "spec: {class: b, size: 3}", 0, []string{"spec.class: Invalid value"}},
	} {
		result, err := admission.Update(widget(test.sent), widget(old), widgets().Option())
		if diff := cmp.Diff(test.errors, errorNames(result.Errors)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", test.reason, diff)
		} else if err == nil && result.Object.GetGeneration() != test.generation {
			t.Errorf("%s: the generation is %d, want %d", test.reason, result.Object.GetGeneration(), test.generation)
		}
	}
	result := must(admission.Update(widget("spec: {class: b}, status: {replicas: 2}"), widget(old), widgets().Option(), patch.Status()))
	if got, want := content(result.Object), `[{"class":"a","replicas":1,"size":3},{"replicas":2}]`; got != want {
		t.Errorf("a write to the status stores %s, want %s", got, want)
	}
}

func TestPatches(t *testing.T) {
	applied := func(live *unstructured.Unstructured, manager, members string) *unstructured.Unstructured {
		return must(patch.Apply(must(widget(members).MarshalJSON()), live, manager, widgets().Option())).Object
	}
	live := applied(applied(nil, "first", "spec: {ports: [{name: a}]}"), "second", "spec: {ports: [{name: b}]}")
	if got, want := content(live), `[{"ports":[{"name":"a"},{"name":"b"}],"replicas":1},{"replicas":0}]`; got != want {
		t.Errorf("two managers store %s, want %s", got, want)
	}
	if _, err := patch.Apply(must(widget("spec: {size: null}").MarshalJSON()), live, "first", widgets().Option()); !apierrors.IsInvalid(err) {
		t.Errorf("an apply keeps a null, which then gives %v", err)
	}
	if result, _ := patch.Merge([]byte(`{"spec":{"replicas":-1}}`), live, "first", widgets().Option(), patch.Scale()); len(result.Errors) != 2 {
		t.Errorf("a negative scale breaks the schema and the subresource, and gives %v", result.Errors)
	}
	if _, err := patch.Strategic([]byte("{}"), live, "first", widgets().Option()); !apierrors.IsUnsupportedMediaType(err) {
		t.Errorf("a strategic patch gives %v", err)
	}
}

func TestDiff(t *testing.T) {
	live := must(admission.Create(widget("spec: {class: a}"), widgets().Option())).Object
	if diff := must(admission.Diff(widget("spec: {class: a}"), live, widgets().Option())); len(diff.Fields) > 0 {
		t.Errorf("a default counts as the change %v", diff.Fields)
	}
	if diff := must(admission.Diff(widget("spec: {class: b, size: 2}"), live, widgets().Option())); len(diff.Fields) != 2 || diff.Effect != admission.NeedsRecreation {
		t.Errorf("a change against a transition rule gives %+v", diff)
	}
}

// Widget is a user's own Go type.
type Widget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Replicas int `json:"replicas,omitempty"`
	} `json:"spec"`
}

func (w *Widget) DeepCopyObject() runtime.Object {
	return &Widget{w.TypeMeta, *w.DeepCopy(), w.Spec}
}

func TestAGoTypeGetsItsDefaults(t *testing.T) {
	sent := &Widget{TypeMeta: metav1.TypeMeta{APIVersion: "example.com/v1", Kind: "Widget"}, ObjectMeta: metav1.ObjectMeta{Name: "w"}}
	if stored := must(admission.Create(sent, widgets().Option())).Object; stored.Spec.Replicas != 1 || sent.Spec.Replicas != 0 {
		t.Errorf("sent %+v, and stored %+v", sent, stored)
	}
}
