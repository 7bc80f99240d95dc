package report_test

import (
	"testing"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/report"
)

func TestPathSpellings(t *testing.T) {
	var root *report.Path
	spec := report.Root("spec")
	for _, test := range []struct {
		reason         string
		path           *report.Path
		object, server string
	}{
		{"nil is the object itself", root, "", ""},
		{"plain steps are spelt as field.Path spells them", spec.Child("a").Index(2).Key("k.e/y"), "spec.a[2][k.e/y]", "spec.a[2][k.e/y]"},
		{"a user's key is not read for placeholders", spec.Key("#$|"), "spec[#$|]", "spec[#$|]"},
		{"nor is a caller's path", report.Under(field.NewPath("a").Key("#|$")).Child("b"), "a[#|$].b", "a[#|$].b"},
		{"an oddity at the root has no leading dot", root.Odd(report.TemplateMetadata).Child("labels"), "metadata.labels", "labels"},
		{"an index can be left out", spec.OddIndex(report.NoIndex, 3).Child("x"), "spec[3].x", "spec.x"},
		{"a key can be spelt as a field", spec.OddKey(report.DottedKey, "a/b"), "spec[a/b]", "spec.a/b"},
		{"a fault can move, with what lies below it", spec.Index(0).ReportedAt(spec.Index(2)).Child("x"), "spec[0].x", "spec[2].x"},
		{"or have no path on the server", spec.ReportedAt(nil), "spec", ""},
	} {
		server, object := report.Collector{}, report.Collector{ObjectPaths: true}
		server.Required(test.path, "")
		object.Required(test.path, "")
		if got := [2]string{object.Errors[0].Field, server.Errors[0].Field}; got != [2]string{test.object, test.server} {
			t.Errorf("%s: got %q, want %q and %q", test.reason, got, test.object, test.server)
		}
	}
}
