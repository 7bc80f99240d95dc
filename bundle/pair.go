package bundle

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/kuberules/kuberules/bundle/internal/install"
	"github.com/kuberules/kuberules/bundle/internal/pairing"
	"github.com/kuberules/kuberules/internal/value/lists"
)

// pairingName tells a Helm hook from its namesake among the release's objects.
type pairingName struct {
	install.ID
	isHook bool
}

// paired yields the verdicts once each has been compared with the old object that it
// replaces. Which one that is depends on all the others, so it reads them all first.
func (r *run) paired(verdicts iter.Seq[*verdict]) iter.Seq[*verdict] {
	if len(r.old.objects) == 0 {
		return verdicts
	}
	all := slices.Collect(verdicts)
	named := slices.DeleteFunc(slices.Clone(all), func(v *verdict) bool { return v.object == nil })
	pairs := pairing.Pair(
		lists.Map(r.old.objects, func(o *oldObject) pairing.Item[pairingName] { return o.item(o.id, o.lifecycle) }),
		lists.Map(named, func(v *verdict) pairing.Item[pairingName] { return v.item(v.object.ID, v.lifecycle) }),
	)
	for _, i := range pairs.Removed {
		r.old.objects[i].removed, r.old.objects[i].doubtful = true, pairs.Doubtful[i]
	}
	replaced := map[int]bool{}
	for _, match := range pairs.Matches {
		replaced[match.Old] = true
	}
	delete(replaced, -1)
	r.report.Paired = len(replaced)

	inParallel(len(named), func(i int) {
		v, match := named[i], pairs.Matches[i]
		var old *oldObject
		if match.Old >= 0 {
			old = r.old.objects[match.Old]
		}
		if v.pending != nil {
			r.conclude(v, old)
		}
		v.findings = append(v.findings, v.subject.findings(r.old.doubts(match))...)
	})
	return slices.Values(all)
}

func (s subject) item(id install.ID, l lifecycle) pairing.Item[pairingName] {
	return pairing.Item[pairingName]{Name: pairingName{id, l.hook != ""}, Path: s.file.name, Within: s.file.within, Text: s.source.JSON()}
}

// doubts says so if the place of an object does not tell which old one it replaces.
func (o *oldInstall) doubts(match pairing.Match) []remark {
	switch {
	case match.Guessed:
		message := fmt.Sprintf("several files define this name, and this one is taken to have moved from %s", o.objects[match.Old].file.name)
		return []remark{{severity: Note, rule: noteMoved, field: "metadata.name", message: message}}
	case len(match.Candidates) > 0:
		files := strings.Join(lists.Map(match.Candidates, func(i int) string { return o.objects[i].file.name }), " or ")
		message := fmt.Sprintf("the pairing is ambiguous: this may replace the object in %s, and is judged as new: check the two folders by themselves", files)
		return []remark{{severity: Warning, rule: ruleAmbiguousPairing, field: "metadata.name", message: message}}
	}
	return nil
}
