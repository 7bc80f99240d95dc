package bundle

import (
	"io"
	"iter"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuberules/kuberules/bundle/internal/install"
	"github.com/kuberules/kuberules/internal/codec"
	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/options"
)

// oldInstall is the install that is replaced.
type oldInstall struct {
	// opts are those of the cluster that stored it.
	opts    options.Set
	objects []*oldObject
	byID    map[install.ID][]*oldObject
}

// oldObject keeps the text of an object, which is smaller than its Go value.
type oldObject struct {
	subject
	id        install.ID
	doc       *codec.Document
	lifecycle lifecycle
	// removed is set if nothing replaces the object, and doubtful if it may then only have moved.
	removed, doubtful bool
	// failure is set for a document that cannot be read.
	failure []Finding
}

const noOldObject = "the old install has no object here: check the path or the command that fed it; for a first install, name no old one"

func (r *run) readOld() {
	r.old = oldInstall{opts: r.opts, byID: map[install.ID][]*oldObject{}}
	if r.FromCluster != nil {
		r.old.opts = r.optionsFor(*r.FromCluster)
	}
	r.old.opts.Strict = false
	r.readEach(r.From, noOldObject, r.readOldInput)
	r.report.Old = len(r.old.objects)
}

// readOldInput reports whether the files hold an object or a fault.
func (r *run) readOldInput(files iter.Seq2[*file, io.Reader]) (found bool) {
	for old := range codec.Map(files, withoutDefinitions(r.old.opts), r.keepOld) {
		found = found || old.failure != nil || old.kind != ""
		switch {
		case old.failure != nil:
			r.report.Unreadable++
			r.add(old.failure...)
		case old.kind != "" && old.id.Name != "":
			r.old.objects = append(r.old.objects, old)
			r.old.byID[old.id] = append(r.old.byID[old.id], old)
			r.definitions.old.add(r.unjudgedKind(old.subject, old.doc))
		}
	}
	return found
}

func (r *run) keepOld(f *file, doc *codec.Document) *oldObject {
	_, filter := r.prepare(doc, &r.old.opts)
	id := r.idOf(doc)
	old := &oldObject{subject: subjectOf(f, id, doc), id: id, doc: doc, lifecycle: lifecycleOf(doc)}
	if old.filter = filter; doc.Object.Kind == nil {
		if outcome, findings := r.judgeUndecoded(old.subject, doc); outcome == unreadable {
			old.failure = findings
		}
	}
	doc.Object = kinds.Object{}
	return old
}

// isPruned reports whether an object leaves the cluster if the new install lacks it.
func (o *oldInstall) isPruned(id install.ID) bool {
	return slices.ContainsFunc(o.byID[id], func(old *oldObject) bool { return !old.lifecycle.kept })
}

// prunings has each object that leaves the cluster, with the kustomizations that have made it. "" stands for other files.
type prunings map[install.ID]sets.Set[string]

func (o *oldInstall) prunings() prunings {
	all := prunings{}
	for _, old := range o.objects {
		if !old.removed || old.lifecycle.kept {
			continue
		}
		if all[old.id] == nil {
			all[old.id] = sets.New[string]()
		}
		all[old.id].Insert(old.file.kustomization())
	}
	return all
}

// from reports whether the install of f loses an object. What another overlay had does not count.
func (p prunings) from(f *file) func(install.ID) bool {
	return func(id install.ID) bool {
		return p[id] != nil && (f.built == nil || p[id].HasAny("", f.kustomization()))
	}
}

// mayBeFrom reports whether the kustomization f may have made o in the old install.
func (o *oldObject) mayBeFrom(f *file) bool {
	return o.file.built == nil || o.file.kustomization() == f.kustomization()
}
