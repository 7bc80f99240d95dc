package report_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/report"
)

func TestFindingsPastTheLimitAreCounted(t *testing.T) {
	c := report.Collector{Silenced: []string{report.NoRules.Name()}}
	for i := range report.MaxFindings + 7 {
		c.Invalid(report.Root("list").Index(i), i, "wrong")
		c.Warn(report.NoRules, nil, "silenced, and so not counted")
		c.Breach(report.RepeatedEntry, field.ErrorTypeDuplicate, nil, "", "twice").About("entry")
	}
	if len(c.Errors) != report.MaxFindings+1 || len(c.Warnings) != report.MaxFindings+1 {
		t.Fatalf("got %d errors and %d warnings", len(c.Errors), len(c.Warnings))
	}
	if got := c.Errors[report.MaxFindings].Error(); !strings.HasPrefix(got, "list[1000]: Too many: 7: ") {
		t.Errorf("the last error is %q", got)
	}
	if got := c.Warnings[report.MaxFindings]; got.Rule != report.MoreWarnings || !strings.HasPrefix(got.Message, "7 more") {
		t.Errorf("the last warning is %v", got)
	}
}

func TestLongValuesAreCut(t *testing.T) {
	long := strings.Repeat("é", 1<<16)
	var c report.Collector
	c.Invalid(report.Root("data").Key(long), long, "%q is too long: shorten it", long)
	c.Invalid(nil, []string{long, long}, "too long: shorten it")
	c.Breach(report.ResourceName, field.ErrorTypeInvalid, nil, long, "%q is too long: shorten it", long)
	for _, err := range append(c.Errors, c.Warnings[0].AsError()) {
		if text := err.Error(); len(text) > 3000 || !utf8.ValidString(text) || !strings.Contains(text, "too long: shorten it") {
			t.Errorf("got %d bytes: %.100q", len(text), text)
		}
	}
}
