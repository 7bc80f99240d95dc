package bundle

import (
	"iter"
	"slices"

	"github.com/kuberules/kuberules/bundle/internal/admit"
	"github.com/kuberules/kuberules/bundle/internal/install"
	"github.com/kuberules/kuberules/bundle/internal/kustomize"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/value/lists"
)

// A member is an object of the new install.
type member struct {
	subject
	object *install.Object
}

// builtBy returns the kustomization that has made s, or nil.
func (s subject) builtBy() *kustomize.Build { return s.file.built }

// byInstall groups items in the order of their first ones. Each kustomization is an install of
// its own, and all other files are one.
func byInstall[T interface{ builtBy() *kustomize.Build }](items []T) (installs [][]T) {
	index := map[*kustomize.Build]int{}
	for _, item := range items {
		i, known := index[item.builtBy()]
		if !known {
			i, installs = len(installs), append(installs, nil)
			index[item.builtBy()] = i
		}
		installs[i] = append(installs[i], item)
	}
	return installs
}

// compareObjects checks the references between the objects of each install.
func (r *run) compareObjects() {
	existing, pruned := r.describeExisting(), r.old.prunings()
	isGitOps := slices.ContainsFunc(r.members, func(m member) bool { return m.object.Deploys() })
	for _, members := range byInstall(r.members) {
		built := members[0].builtBy()
		opts := install.Options{Cluster: r.Cluster, Strict: r.Strict, Removed: pruned.from(members[0].file), Incomplete: built != nil && built.Incomplete}
		if r.Namespace == "" && (built != nil || isGitOps) {
			opts.AssumedNamespace = r.namespace()
		}
		r.compareMembers(members, existing, opts)
	}
	if install.HasVolumes(append(objectsOf(r.members), existing...)) {
		// The advice is for a claim that waits for a volume which nobody makes.
		r.report.Findings = slices.DeleteFunc(r.report.Findings, func(f Finding) bool { return f.Rule == report.EmptyStorageClass.Name() })
	}
}

func (r *run) compareMembers(members []member, existing []*install.Object, opts install.Options) {
	for i, remarks := range r.byObject(install.Check(append(objectsOf(members), existing...), opts)) {
		if i < len(members) {
			r.add(members[i].findings(remarks)...)
		}
	}
}

// byObject yields the index of each object with its findings that are not silenced. They are in the order of the objects.
func (r *run) byObject(found []install.Finding) iter.Seq2[int, []remark] {
	found = slices.DeleteFunc(found, func(f install.Finding) bool { return r.silences(f.Rule) })
	return func(yield func(int, []remark) bool) {
		var remarks []remark
		for i, f := range found {
			remarks = append(remarks, remark{severity: severityOf(f.Rule), rule: f.Rule, field: f.Field, message: f.Message})
			if i+1 < len(found) && found[i+1].Object == f.Object {
				continue
			}
			if !yield(f.Object, remarks) {
				return
			}
			remarks = nil
		}
	}
}

func severityOf(rule string) Severity {
	switch rule {
	case admit.Refused:
		return Error
	case admit.NotChecked:
		return Note
	}
	return Warning
}

func objectsOf(members []member) []*install.Object {
	return lists.Map(members, func(m member) *install.Object { return m.object })
}
