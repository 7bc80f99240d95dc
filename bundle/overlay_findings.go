package bundle

import (
	"regexp"
	"slices"

	"github.com/kuberules/kuberules/bundle/internal/kustomize"
	"github.com/kuberules/kuberules/internal/value/lists"
)

// placeBuilt moves a finding about the output of a kustomization to the file that the value came from.
func (s subject) placeBuilt(f Finding, r remark) Finding {
	b := s.file.built
	if b.Failure != nil {
		return placed(f, b, b.Failure.Place)
	}
	line := max(s.source.Position("").Line, r.at.Line)
	if line < 1 || line > len(b.Objects) {
		return f
	}
	f = placed(f, b, b.Locate(b.Objects[line-1], r.field, r.message))
	if s.source.MayBeSecret() {
		f.Excerpt = Excerpt{} // its patch need not say that it is one
	}
	return f
}

func placed(f Finding, b *kustomize.Build, at kustomize.Place) Finding {
	f.File, f.Line, f.Column, f.Excerpt, f.Overlay = at.File, at.Line, at.Column, Excerpt{at.Excerpt, at.ExcerptColumn}, b.Folder
	return f
}

// reportBuilds says what was left out of the kustomizations.
func (r *run) reportBuilds(builds []*file) {
	usesFlux := slices.ContainsFunc(r.members, func(m member) bool { return m.object.IsFluxKustomization() })
	for _, f := range builds {
		b := f.built
		if b.Failure == nil {
			r.report.Kustomizations++
		}
		for _, note := range b.LeftOut {
			r.add(placed(Finding{Severity: Note, Rule: noteNotBuilt, Message: note.Message}, b, note.Place))
		}
		if len(b.LeftOut) > 0 && b.Failure == nil {
			r.report.PartlyBuilt++
		}
		if b.Outside != nil && b.Failure == nil && !usesFlux {
			r.add(placed(Finding{Severity: Warning, Rule: ruleOutsideFolder, Message: b.Outside.Message}, b, b.Outside.Place))
		}
		if b.Incomplete {
			r.incomplete = append(r.incomplete, f)
		}
	}
}

// An overlay may put other items before one of its base.
var listIndex = regexp.MustCompile(`\[\d+\]`)

// mergeOverlays keeps one finding for a fault that several overlays have from one base, and names them all in it.
func mergeOverlays(findings []Finding) []Finding {
	type fault struct {
		file              string
		line, column      int
		severity          Severity
		rule, kind, field string
		// nth tells the faults of one object in one place apart. Their messages may differ between overlays.
		nth int
	}
	type faultOfObject struct {
		fault
		overlay, namespace, name string
	}
	var merged []Finding
	counts, first, overlays := map[faultOfObject]int{}, map[fault]int{}, map[int][]string{}
	for _, f := range findings {
		if f.Overlay == "" {
			merged = append(merged, f)
			continue
		}
		key := fault{f.File, f.Line, f.Column, f.Severity, f.Rule, f.Kind, listIndex.ReplaceAllString(f.Field, ""), 0}
		own := faultOfObject{key, f.Overlay, f.Namespace, f.Name}
		key.nth = counts[own]
		counts[own]++
		if _, seen := first[key]; !seen {
			first[key], merged = len(merged), append(merged, f)
		}
		overlays[first[key]] = append(overlays[first[key]], f.Overlay)
	}
	for i, names := range overlays {
		merged[i].Overlay = lists.JoinFirst(slices.Compact(names), 5, ", ")
	}
	return merged
}
