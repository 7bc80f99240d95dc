package plugins

import (
	"testing"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
)

func TestFieldIn(t *testing.T) {
	variables := []admissionregistrationv1.Variable{
		{Name: "pod", Expression: "object.spec.template.spec"},
		{Name: "podCount", Expression: "object.spec.replicas"},
		{Name: "few", Expression: "variables.podCount < 5"},
	}
	for _, test := range []struct{ reason, expression, want string }{
		{"a method is no field", "object.metadata.name.startsWith('a')", "metadata.name"},
		{"a variable reads another", "variables.few", "spec.replicas"},
		{"a variable's name starts with that of another", "variables.podCount < 5", "spec.replicas"},
	} {
		if got := fieldIn(test.expression, variables); got != test.want {
			t.Errorf("%s: got %q, want %q", test.reason, got, test.want)
		}
	}
}
