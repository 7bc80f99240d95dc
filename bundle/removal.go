package bundle

import (
	"fmt"
	"path/filepath"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kuberules/kuberules/bundle/internal/install"
	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/request/effect"
	"github.com/kuberules/kuberules/internal/rules"
)

// A scope is the objects of one namespace, or those of one kind.
type scope struct {
	namespace string
	kind      schema.GroupKind
}

// A container is a kind whose deletion takes other objects with it.
type container struct {
	// scope returns the objects that go with the removed one.
	scope func(removed *oldObject) scope
	// loss reports what that destroys. contents are the old install's objects in the scope.
	loss func(r *run, contents []*oldObject) []remark
}

func containers() map[schema.GroupKind]container {
	return map[schema.GroupKind]container{
		{Kind: "Namespace"}: {func(removed *oldObject) scope { return scope{namespace: removed.id.Name} }, (*run).namespaceLoss},
		definitionKind():    {func(removed *oldObject) scope { return scope{kind: definedBy(removed.doc.JSON())} }, (*run).definitionLoss},
	}
}

// reportRemoved reports the old objects that the new install lacks. It says nothing if
// they may be in a file that could not be read, or in a part of a kustomization that is not built.
func (r *run) reportRemoved() {
	if r.report.Unreadable > 0 {
		return
	}
	rows, contents, shares := containers(), r.old.byScope(), map[install.ID]map[string][]*oldObject{}
	for _, old := range r.old.objects {
		if !old.removed || old.lifecycle.kept || slices.ContainsFunc(r.incomplete, old.mayBeFrom) {
			continue
		}
		gone, cause := r.old.deletionOf(old), "removing this object"
		note := remark{severity: Note, rule: noteRemoved, field: "metadata.name", message: "the new install does not have this object"}
		if old.doubtful {
			cause, note.message = "unless it has only moved, "+cause, note.message+" in this place"
		}
		if gone.Deleted.Count > 0 {
			note.message += fmt.Sprintf(", and its pods go with it (%v)", group(gone.Deleted))
		}
		remarks := append([]remark{note}, destroyedClaims("metadata.name", cause, gone.DestroyedClaims)...)
		if row, ok := rows[old.id.GroupKind]; ok {
			if shares[old.id] == nil {
				shares[old.id] = shareOut(contents[row.scope(old)], r.old.byID[old.id])
			}
			remarks = append(remarks, row.loss(r, slices.Concat(shares[old.id][old.folder()], shares[old.id][""]))...)
		}
		r.add(old.findings(remarks)...)
	}
}

func (o *oldInstall) byScope() map[scope][]*oldObject {
	contents := map[scope][]*oldObject{}
	for _, old := range o.objects {
		for _, s := range []scope{{namespace: old.id.Namespace}, {kind: old.id.GroupKind}} {
			contents[s] = append(contents[s], old)
		}
	}
	return contents
}

// shareOut groups objects by the nearest folder above them that defines their container.
// Those without one are under "", and may be in any of the namesakes.
func shareOut(objects, namesakes []*oldObject) map[string][]*oldObject {
	defines, shares := map[string]bool{"": true}, map[string][]*oldObject{}
	for _, namesake := range namesakes {
		defines[namesake.folder()] = true
	}
	for _, old := range objects {
		dir := old.folder()
		for !defines[dir] {
			if parent := filepath.Dir(dir); parent != dir {
				dir = parent
			} else {
				dir = ""
			}
		}
		shares[dir] = append(shares[dir], old)
	}
	return shares
}

func (o *oldObject) folder() string { return filepath.Dir(o.file.name) }

// deletionOf returns what goes with an object, or nothing for one that cannot be decoded.
func (o *oldInstall) deletionOf(old *oldObject) rules.Consequences {
	live, err := request.Copy(old.doc.Unstructured(), &o.opts)
	if err != nil {
		return rules.Consequences{}
	}
	return effect.OfDeletion(live, &o.opts)
}

// namespaceLoss counts every claim, as no retention policy or annotation saves one from its namespace's end.
func (r *run) namespaceLoss(contents []*oldObject) []remark {
	var claims rules.Group
	counted := map[install.ID]bool{}
	for _, old := range contents {
		if !counted[old.id] {
			counted[old.id] = true
			held := r.old.deletionOf(old).HeldClaims
			claims.Add(held.Count, func(i int64) string { return held.Names[i] })
		}
	}
	return destroyedClaims("metadata.name", "removing this namespace", claims)
}
