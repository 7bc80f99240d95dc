package bundle

import (
	"fmt"
	"slices"

	"github.com/kuberules/kuberules/internal/value/spelling"
)

// What [Checker.FailOn] takes beside the names of [Rules].
const (
	// FailOnWarning stands for every warning.
	FailOnWarning = string(Warning)
	// FailOnNotJudged stands for all that got no verdict: an object of another kind, a value
	// with a variable that was not given, and a kustomization that was built only in part.
	FailOnNotJudged = "not-judged"
)

func (c *Checker) checkFailOn() error {
	known := append(Rules(), FailOnWarning, FailOnNotJudged)
	for _, name := range c.FailOn {
		if c.silences(name) {
			return fmt.Errorf("the rule %q is silenced, and so cannot fail the check: name it in only one of the two lists", name)
		}
		if slices.Contains(known, name) {
			continue
		}
		if near, ok := spelling.Nearest(name, known); ok {
			return fmt.Errorf("there is no rule %q to fail on: did you mean %q?", name, near)
		}
		return fmt.Errorf("there is no rule %.80q to fail on: use %s, %s, or the name in a warning's parentheses", name, FailOnWarning, FailOnNotJudged)
	}
	return nil
}

// applyGate counts what fails the check although it is no error.
func (r *run) applyGate() {
	fail := func(name string, count int) {
		if count > 0 {
			if r.report.FailedOn == nil {
				r.report.FailedOn = map[string]int{}
			}
			r.report.FailedOn[name] += count
		}
	}
	for _, f := range slices.Concat(r.report.Findings, r.report.Notes) {
		if f.Severity != Error && slices.Contains(r.FailOn, f.Rule) || f.Severity == Warning && slices.Contains(r.FailOn, FailOnWarning) {
			fail(f.Rule, 1)
		}
	}
	if slices.Contains(r.FailOn, FailOnNotJudged) {
		fail(FailOnNotJudged, r.report.PartlyBuilt)
		for _, counts := range []map[string]int{r.report.NotJudged, r.report.Unresolved} {
			for _, count := range counts {
				fail(FailOnNotJudged, count)
			}
		}
	}
}

// Failed reports whether the install has an error, or something that [Checker.FailOn] names.
func (r Report) Failed() bool { return r.Count(Error) > 0 || len(r.FailedOn) > 0 }
