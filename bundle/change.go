package bundle

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/bundle/internal/install"
	"github.com/kuberules/kuberules/bundle/internal/substitute"
	"github.com/kuberules/kuberules/bundle/internal/upgrade"
	"github.com/kuberules/kuberules/internal/codec"
	"github.com/kuberules/kuberules/internal/diff"
	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/request/effect"
	"github.com/kuberules/kuberules/internal/rules"
)

// judgeChange returns the errors of an object: those of the update if it replaces old,
// and else those that it has as a new one. It adds what the update does.
func (r *run) judgeChange(v *verdict, old *oldObject) []remark {
	p := v.pending
	if old == nil && len(p.errors) > 0 {
		return p.errors
	}
	tools := r.toolsFor(v)
	byTool := r.faultsByTool(v, tools)
	if old != nil {
		update := sync.OnceValues(func() (*upgrade.Update, error) {
			before, after := r.optionsOfChange(v, old)
			before.Namespace, after.Namespace = p.id.Namespace, p.id.Namespace
			return upgrade.New(p.doc.Unstructured(), old.doc.Unstructured(), before, after)
		})
		unchanged := len(p.errors) == 0 && bytes.Equal(old.doc.JSON(), p.doc.JSON())
		for i, tool := range tools {
			isHook := tool.Helm && v.lifecycle.hook != ""
			switch {
			case v.lifecycle.recreated, isHook && !v.lifecycle.collidesWith(old.lifecycle):
				byTool[i] = append(byTool[i], p.errors...)
			case isHook && tool.CreatesOnly():
				byTool[i] = append(byTool[i], hookExists())
			case !unchanged:
				byTool[i] = append(r.forceUpdate(v, old, judgeUpdate(update, tool, old, p.errors)), byTool[i]...)
			}
		}
	}
	return append(overTools(tools, byTool), r.judgeName(v)...)
}

// judgeUpdate returns the errors of an update by one tool, or what it does. asNew are those that the object has as a new one.
func judgeUpdate(update func() (*upgrade.Update, error), tool upgrade.Tool, old *oldObject, asNew []remark) []remark {
	var result upgrade.Result
	u, err := update()
	if err == nil {
		result, err = u.By(tool)
	}
	switch {
	case err != nil && len(asNew) > 0:
		return slices.Clone(asNew)
	case err != nil:
		_, cause := old.source.Redact("", err.Error()) // the finding is redacted only by the new object's text
		return []remark{{severity: Note, rule: noteNotCompared, message: "judged as a new object: " + cause}}
	case len(result.Errors) > 0:
		return refusals(result, asNew)
	}
	scaledBy := "spec.replicas"
	if len(within(result.Fields, scaledBy)) == 0 {
		scaledBy = "spec.ordinals.start"
	}
	remarks := append(destroyedClaims(scaledBy, "this change", result.DestroyedClaims), faultRemarks(result.Losses, Warning, ruleChangeLost)...)
	if u.TooWide {
		message := fmt.Sprintf("a map or list has over %d entries, so the object is judged as replaced whole, and not as merged", upgrade.MaxWidth)
		remarks = append(remarks, remark{severity: Note, rule: noteNotCompared, message: message})
	}
	if len(result.Rolling) > 0 {
		remarks = append(remarks, rollNote(result.Result))
	}
	return remarks
}

// refusals tells the errors that a new object would get too from those of the update.
func refusals(result upgrade.Result, asNew []remark) []remark {
	remarks := errorRemarks(result.Errors)
	for i, err := range result.Errors {
		if !slices.ContainsFunc(asNew, func(r remark) bool { return r.field == err.Field && r.message == remarks[i].message }) {
			remarks[i] = updateRefused(result, err)
		}
	}
	return remarks
}

// updateRefused moves an error to the field that changes: the server often blames the whole spec.
func updateRefused(result upgrade.Result, err *field.Error) remark {
	r := remark{severity: Error, rule: ruleUpdateRefused, field: err.Field, message: cmp.Or(err.Detail, err.ErrorBody())}
	frozen := slices.DeleteFunc(within(result.Fields, err.Field), func(c diff.Change) bool { return !slices.ContainsFunc(result.Frozen, c.Within) })
	if i := slices.IndexFunc(frozen, func(c diff.Change) bool { return substitute.SameExpressions(c.Old, c.New) }); i >= 0 {
		r.field, r.besideVariables = frozen[i].Path, len(substitute.Names(frozen[i].New)) > 0
	} else if len(frozen) > 0 {
		r.field = frozen[0].Path
	}
	if result.GrownClaims.Count > 0 {
		r.message += fmt.Sprintf("; the claims that exist (%v) need resizing by hand", group(result.GrownClaims))
	}
	return r
}

func within(fields []diff.Change, path string) []diff.Change {
	return slices.DeleteFunc(slices.Clone(fields), func(c diff.Change) bool { return !c.Within(path) })
}

func destroyedClaims(field, cause string, claims rules.Group) []remark {
	if claims.Count == 0 {
		return nil
	}
	message := fmt.Sprintf("%s deletes claims (%v), and with them usually their data: silence the rule if that is meant", cause, group(claims))
	return []remark{{severity: Error, rule: ruleClaimsDestroyed, field: field, message: message}}
}

// refuses reports whether the object cannot be deployed. One that destroys claims can.
func (m remark) refuses() bool { return m.severity == Error && m.rule != ruleClaimsDestroyed }

func group(g rules.Group) admission.Group { return admission.Group(g) }

// judgeMove says what the move from the old cluster stores differently. What the new
// one refuses or warns of is known already.
func (r *run) judgeMove(id install.ID, doc *codec.Document) (remarks []remark) {
	if r.FromCluster == nil {
		return nil
	}
	obj, before, after := doc.Unstructured(), r.old.opts, r.opts
	before.Namespace, after.Namespace, after.Strict = id.Namespace, id.Namespace, false
	from, errFrom := request.New(request.Create, obj, nil, before)
	to, errTo := request.New(request.Create, obj, nil, after)
	if errFrom != nil || errTo != nil {
		return nil // one cluster does not know the kind
	}
	impact, _ := effect.Upgrade(from, to) // what the old cluster refuses is not there to be moved
	for _, change := range impact.Fields {
		message := fmt.Sprintf("%v stores %s here, and %v stores %s", r.FromCluster, cmp.Or(change.Old, "nothing"), r.Cluster, cmp.Or(change.New, "nothing"))
		remarks = append(remarks, remark{severity: Warning, rule: ruleStoredDifferently, field: change.Path, message: message})
	}
	if impact.Rolls {
		message := fmt.Sprintf("the move from %v to %v replaces the running pods, at once or when this object is next applied", r.FromCluster, r.Cluster)
		remarks = append(remarks, remark{severity: Warning, rule: ruleReleaseRolls, field: "spec.template", message: message})
	}
	return remarks
}
