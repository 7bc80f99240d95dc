package main

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/kuberules/kuberules/internal/testing/jsontree"
)

// show prints as YAML the cases of a file whose id matches a pattern.
func show(file, pattern string, out io.Writer) error {
	wanted, err := regexp.Compile(pattern)
	if err != nil {
		return err
	}
	byID, err := readByID(file)
	if err != nil {
		return err
	}
	ids := slices.DeleteFunc(slices.Sorted(maps.Keys(byID)), func(id string) bool { return !wanted.MatchString(id) })
	if len(ids) == 0 {
		return fmt.Errorf("no case has an id that matches %q", pattern)
	}
	for _, id := range ids {
		text, err := yaml.JSONToYAML(byID[id])
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintf(out, "--- # %s\n%s", id, text); err != nil {
			return err
		}
	}
	return nil
}

// diff prints the cases that only one of two files has, and the values that differ in the others.
func diff(beforeFile, afterFile string, out io.Writer) error {
	before, err := readByID(beforeFile)
	if err != nil {
		return err
	}
	after, err := readByID(afterFile)
	if err != nil {
		return err
	}
	all := maps.Clone(before)
	maps.Copy(all, after)
	var text strings.Builder
	for _, id := range slices.Sorted(maps.Keys(all)) {
		switch {
		case before[id] == nil:
			fmt.Fprintf(&text, "added: %s\n", id)
		case after[id] == nil:
			fmt.Fprintf(&text, "removed: %s\n", id)
		default:
			text.WriteString(section("changed: "+id, jsontree.Differences(byCluster(before[id]), byCluster(after[id]))))
		}
	}
	_, err = io.WriteString(out, text.String())
	return err
}

// compare prints where two clusters answer the cases of a file differently.
func compare(file, from, to string, out io.Writer) error {
	all, err := readReleaseCases(file)
	if err != nil {
		return err
	}
	var text strings.Builder
	compared := 0
	for _, c := range all {
		if a, b := answerOf(&c, from), answerOf(&c, to); a != nil && b != nil {
			text.WriteString(section(c.ID, jsontree.Differences(contentOf(*a)["want"], contentOf(*b)["want"])))
			compared++
		}
	}
	if compared == 0 {
		return fmt.Errorf("no case has answers of both %q and %q", from, to)
	}
	_, err = io.WriteString(out, text.String())
	return err
}

func section(title string, differences []jsontree.Difference) string {
	if len(differences) == 0 {
		return ""
	}
	text := title + "\n"
	for _, d := range differences {
		text += fmt.Sprintf("  %s\n", d)
	}
	return text
}

// byCluster decodes a case, and gives each cluster its own answer, so that one that
// joins or leaves a group does not show as a change to the others.
func byCluster(line json.RawMessage) jsontree.Object {
	c, _ := jsontree.Parse(line) // readByID has checked it
	answers := jsontree.Object{}
	for _, a := range jsontree.Get[[]any](c, "answers") {
		for _, cluster := range jsontree.Get[[]any](a, "clusters") {
			answers[fmt.Sprint(cluster)] = jsontree.Object{"old": jsontree.Get[any](a, "old"), "want": jsontree.Get[any](a, "want")}
		}
	}
	c["answers"] = answers
	return c
}

func readByID(file string) (map[string]json.RawMessage, error) {
	lines, err := readFile(file)
	if err != nil {
		return nil, err
	}
	byID := map[string]json.RawMessage{}
	for _, line := range lines {
		var c struct{ ID string }
		if err := json.Unmarshal(line, &c); err != nil {
			return nil, err
		}
		byID[c.ID] = line
	}
	return byID, nil
}
