package bundle

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kuberules/kuberules/bundle/internal/admit"
	"github.com/kuberules/kuberules/bundle/internal/install"
	"github.com/kuberules/kuberules/internal/codec"
	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/options"
	"github.com/kuberules/kuberules/internal/plugins"
	"github.com/kuberules/kuberules/internal/value/lists"
)

// candidate is an object that waits for the admission plugins, which need the whole install.
// It keeps the object's text, which is smaller than its Go value.
type candidate struct {
	subject
	admit.Object
}

// candidateOf is called for many documents at once, and must not change r. old may be nil.
func (r *run) candidateOf(v *verdict, old *oldObject) *candidate {
	p := v.pending
	c := &candidate{v.subject, admit.Object{ID: p.id, Kind: p.kind, Reach: p.reach, Read: r.reread(v.file, p.doc), Transient: v.lifecycle.hook != ""}}
	if old != nil && !v.lifecycle.recreated {
		c.ReadOld = r.reread(v.file, old.doc)
	}
	return c
}

// reread decodes a custom resource by the definition that is nearest to f.
func (r *run) reread(f *file, doc *codec.Document) func() kinds.Object {
	return func() kinds.Object {
		opts := &r.opts
		if k := r.definitions.current(groupKindOf(doc), f); k.usable() && opts.Kinds.Versions(k.kind) == nil {
			opts = k.extend(r.opts)
		}
		return doc.NewObject(opts)
	}
}

// optionsForPlugins adds the kinds of the candidates' custom resources, which a policy may have as parameters.
func (r *run) optionsForPlugins(all []*candidate) options.Set {
	opts, added := r.opts, []*kinds.Kind(nil)
	var seen lists.Seen[schema.GroupKind]
	for _, c := range all {
		if k := r.definitions.current(c.GroupKind, c.file); k.usable() && !seen.Again(k.kind) {
			added = append(added, k.definition().Kinds()...)
		}
	}
	if added != nil {
		opts.Kinds = opts.Kinds.With(added...)
	}
	return opts
}

// runPlugins reports what the admission plugins say of the objects that have no error so far.
// As for references, each kustomization is an install of its own.
func (r *run) runPlugins() {
	var noted lists.Seen[Finding]
	for _, own := range byInstall(r.candidates) {
		// Each install gives the same note for an existing object.
		r.add(slices.DeleteFunc(r.admitInstall(append(r.existingCandidates(own), own...)), func(f Finding) bool { return f.Severity == Note && noted.Again(f) })...)
	}
}

func (r *run) admitInstall(all []*candidate) (findings []Finding) {
	objects := lists.Map(all, func(c *candidate) admit.Object {
		c.Unsure = c.hasUnresolved
		return c.Object
	})
	for i, remarks := range r.byObject(admit.Check(objects, r.optionsForPlugins(all))) {
		own := all[i].findings(remarks)
		if slices.ContainsFunc(own, func(f Finding) bool { return f.Severity == Error }) {
			r.report.Refused++
		}
		findings = append(findings, own...)
	}
	return findings
}

// existingCandidates returns the existing objects that stay. One that the install replaces becomes the old one of that.
func (r *run) existingCandidates(own []*candidate) (stay []*candidate) {
	replacing := map[install.ID][]*candidate{}
	for _, c := range own {
		if len(r.existing) > 0 && !c.Transient {
			replacing[c.ID] = append(replacing[c.ID], c)
		}
	}
	for _, o := range r.existing {
		for _, c := range replacing[o.id] {
			if c.ReadOld == nil {
				c.ReadOld = r.reread(c.file, o.doc)
			}
		}
		if len(replacing[o.id]) == 0 && !r.old.isPruned(o.id) {
			stay = append(stay, &candidate{o.subject, admit.Object{ID: o.id, Reach: plugins.ReachOf(o.object()), Read: r.reread(o.file, o.doc), Existing: true}})
		}
	}
	return stay
}
