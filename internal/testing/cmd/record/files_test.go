package main

import (
	"encoding/json"
	"errors"
	"io"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func raw(lines []string) (cases []json.RawMessage) {
	for _, line := range lines {
		cases = append(cases, json.RawMessage(line))
	}
	return cases
}

// answerOne stands in for a control plane that answers 1 to every case but "lost".
func answerOne(_ string, cases []json.RawMessage) (recorded []json.RawMessage, err error) {
	for _, line := range cases {
		var c struct{ ID string }
		if err := json.Unmarshal(line, &c); err != nil || c.ID == "lost" {
			return nil, errors.New("no verdict")
		}
		recorded = append(recorded, json.RawMessage(`{"id":"`+c.ID+`","want":1}`))
	}
	return recorded, nil
}

func TestRun(t *testing.T) {
	const (
		same         = `{"want":1, "id":"same"}`
		fresh, stale = `{"id":"fresh"}`, `{"id":"stale","want":2}`
		filled       = `{"id":"fresh","want":1}`
	)
	for _, test := range []struct {
		reason, only  string
		check, fails  bool
		before, after []string // after is nil if the file must not change
	}{
		{reason: "an unchanged case keeps its bytes", before: []string{same, fresh}, after: []string{same, filled}},
		{reason: "an answer is replaced", before: []string{stale}, after: []string{`{"id":"stale","want":1}`}},
		{reason: "-only leaves the others alone", only: "^f", before: []string{stale, fresh}, after: []string{stale, filled}},
		{reason: "-check ignores the order of keys", check: true, before: []string{same}},
		{reason: "-check fails and writes nothing", check: true, fails: true, before: []string{same, stale}},
		{reason: "a failure loses no case", fails: true, before: []string{fresh, `{"id":"lost"}`}},
		{reason: "ids are unique", fails: true, before: []string{fresh, fresh}},
		{reason: "ids are required", fails: true, before: []string{`{}`}},
	} {
		t.Run(test.reason, func(t *testing.T) {
			file := filepath.Join(t.TempDir(), "cases.jsonl.gz")
			if err := writeFile(file, raw(test.before)); err != nil {
				t.Fatal(err)
			}
			j := job{check: test.check, only: *regexp.MustCompile(test.only), record: answerOne, report: io.Discard}
			if _, err := j.run(file); (err != nil) != test.fails {
				t.Errorf("error %v, want one: %t", err, test.fails)
			}
			if test.after == nil {
				test.after = test.before
			}
			got, err := readFile(file)
			if diff := cmp.Diff(raw(test.after), got); err != nil || diff != "" {
				t.Errorf("error %v (-want +got):\n%s", err, diff)
			}
		})
	}
}
