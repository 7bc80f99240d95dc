package bundle

import (
	"fmt"
	"slices"

	"github.com/kuberules/kuberules/internal/value/spelling"
)

// SilenceAnnotation on an object turns off [Rules] for that object. Its value is their names, separated by commas.
const SilenceAnnotation = "kuberules/silence"

// reportUnusedSilences reports each rule in an annotation that has silenced nothing, in any overlay.
func (r *run) reportUnusedSilences() {
	type entry struct{ position, rule string }
	var unused []Finding
	var entries []entry
	used := map[entry]bool{}
	for _, s := range r.withFilters {
		for _, rule := range s.filter.silenced[:min(len(s.filter.silenced), MaxFindings)] {
			f := s.finding(remark{severity: Warning, rule: ruleUnusedSilence, field: "metadata.annotations[" + SilenceAnnotation + "]", message: unusedSilence(rule)})
			switch key := (entry{f.Position(), rule}); {
			case slices.Contains(s.filter.used, rule):
				used[key] = f.Overlay != ""
			case !r.silences(rule) && !isUpgradeRule(rule) && !slices.Contains(s.filter.silenced, ruleUnusedSilence):
				unused, entries = append(unused, f), append(entries, key)
			}
		}
	}
	for i, f := range unused {
		if !used[entries[i]] {
			r.add(f)
		}
	}
}

func unusedSilence(rule string) string {
	if slices.Contains(Rules(), rule) {
		return fmt.Sprintf("the object has no finding of the rule %q: remove it from the annotation", rule)
	}
	if near, ok := spelling.Nearest(rule, Rules()); ok {
		return fmt.Sprintf("there is no rule %q to silence: did you mean %q?", rule, near)
	}
	return fmt.Sprintf("there is no rule %.80q to silence: only warnings and notes can be, and a few errors", rule)
}

// isUpgradeRule reports whether a rule is about an upgrade. Its annotation waits for a change that is yet to come.
func isUpgradeRule(rule string) bool {
	return slices.Contains([]string{
		ruleClaimsDestroyed, ruleChangeLost, ruleAmbiguousPairing, ruleStoredDifferently, ruleReleaseRolls, noteRolls, noteRemoved, noteMoved, noteNotCompared, noteRecreated,
		ruleObjectsDestroyed, ruleIncompatible, ruleObjectRefused, ruleFieldPruned, ruleNewDefault,
	}, rule)
}
