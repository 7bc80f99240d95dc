package ctrlfake_test

import (
	"os"
	"strings"
	"testing"
)

func TestTheDocsLeadWithTheExample(t *testing.T) {
	page, err := os.ReadFile("../../docs/importing.md")
	if err != nil {
		t.Skip(err) // this module is also published alone
	}
	example, err := os.ReadFile("example_reconcile_test.go")
	if err != nil {
		t.Fatal(err)
	}
	_, rest, _ := strings.Cut(string(page), "```go")
	if code, _, found := strings.Cut(rest, "```"); !found || !strings.Contains(string(example), code) {
		t.Errorf("the first code of importing.md is not that of the example:\n%s", code)
	}
}
