package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"regexp"

	"github.com/google/go-cmp/cmp"

	"github.com/kuberules/kuberules/internal/testing/controlplane"
	"github.com/kuberules/kuberules/internal/testing/controlplane/recorder"
)

// job is what to do with each file.
type job struct {
	check  bool
	only   regexp.Regexp
	record func(file string, cases []json.RawMessage) ([]json.RawMessage, error)
	report io.Writer
}

func recordFiles(args []string, report io.Writer) error {
	var host recorder.Host
	j := job{report: report, record: func(file string, cases []json.RawMessage) ([]json.RawMessage, error) {
		return recorder.Record(host, file, cases)
	}}
	flags := flag.NewFlagSet("tools/record", flag.ExitOnError)
	flags.BoolVar(&j.check, "check", false, "write nothing, and fail if an answer differs")
	flags.TextVar(&j.only, "only", regexp.MustCompile(""), "record only the cases whose id matches this `regexp`")
	host.Clusters = new(regexp.Regexp)
	flags.TextVar(host.Clusters, "clusters", regexp.MustCompile(""), "record a file of several clusters only on those that match this `regexp`")
	flags.IntVar(&host.Port, "port", 18540, "the first of three free ports on 127.0.0.1")
	flags.StringVar(&host.Dir, "work", "", "the `directory` for the control plane (set by tools/record)")
	root := flags.String("root", "", "the `directory` of the checkout (set by tools/record)")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if *root == "" || host.Dir == "" {
		return errors.New("-root and -work are required: run tools/record, which sets them")
	}
	host.Script = filepath.Join(*root, "tools", "control-plane")

	files := flags.Args()
	if len(files) == 0 {
		for _, folder := range []string{"admission", "classify", "controller", "mirror"} {
			found, _ := filepath.Glob(filepath.Join(*root, testdata, folder, "*.jsonl.gz"))
			files = append(files, found...)
		}
	}
	var errs []error
	total := 0
	for _, file := range files {
		count, err := j.run(file)
		if total += count; err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", file, err))
		}
	}
	if len(errs) == 0 && total == 0 {
		return fmt.Errorf("no case has an id that matches %q", &j.only)
	}
	return errors.Join(errs...)
}

// run records one file, and returns how many of its cases were chosen. A case
// whose meaning is unchanged keeps its bytes, and so does a file.
func (j *job) run(file string) (int, error) {
	file, err := filepath.Abs(file) // the folder's name chooses the recorder
	if err != nil {
		return 0, err
	}
	cases, err := readFile(file)
	if err != nil {
		return 0, err
	}
	places, ids, err := j.choose(cases)
	if err != nil || len(places) == 0 {
		return 0, err
	}
	var chosen []json.RawMessage
	for _, place := range places {
		chosen = append(chosen, cases[place])
	}
	recorded, err := j.record(file, chosen)
	if err != nil {
		return len(chosen), err
	}

	var report bytes.Buffer
	changed := 0
	for i, place := range places {
		var before, after any
		if err := errors.Join(controlplane.Decode(chosen[i], &before), controlplane.Decode(recorded[i], &after)); err != nil {
			return len(chosen), err
		}
		if !reflect.DeepEqual(before, after) {
			fmt.Fprintf(&report, "%q (-file +cluster):\n%s", ids[i], cmp.Diff(before, after))
			cases[place] = recorded[i]
			changed++
		}
	}
	fmt.Fprintf(&report, "%s: %d recorded, %d new or different\n", filepath.Base(file), len(chosen), changed)
	if _, err := report.WriteTo(j.report); err != nil || changed == 0 {
		return len(chosen), err
	}
	if j.check {
		return len(chosen), errors.New("the cluster's answers differ")
	}
	return len(chosen), writeFile(file, cases)
}

// choose returns the places and the ids of the cases to record.
func (j *job) choose(cases []json.RawMessage) (places []int, ids []string, err error) {
	seen := map[string]bool{}
	for i, line := range cases {
		var c struct{ ID string }
		if err := json.Unmarshal(line, &c); err != nil {
			return nil, nil, fmt.Errorf("case %d: %w", i+1, err)
		}
		if c.ID == "" || seen[c.ID] {
			return nil, nil, fmt.Errorf("case %d: the id %q is empty or repeated", i+1, c.ID)
		}
		seen[c.ID] = true
		if j.only.MatchString(c.ID) {
			places, ids = append(places, i), append(ids, c.ID)
		}
	}
	return places, ids, nil
}

func readFile(file string) ([]json.RawMessage, error) {
	packed, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	lines, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	var cases []json.RawMessage
	for decoder := json.NewDecoder(lines); ; {
		var line json.RawMessage
		if err := decoder.Decode(&line); errors.Is(err, io.EOF) {
			return cases, nil
		} else if err != nil {
			return nil, fmt.Errorf("case %d: %w", len(cases)+1, err)
		}
		cases = append(cases, line)
	}
}

func writeFile(file string, cases []json.RawMessage) error {
	var packed bytes.Buffer
	lines := gzip.NewWriter(&packed)
	for _, line := range cases {
		if _, err := fmt.Fprintf(lines, "%s\n", line); err != nil {
			return err
		}
	}
	if err := lines.Close(); err != nil {
		return err
	}
	return os.WriteFile(file, packed.Bytes(), 0o644)
}
