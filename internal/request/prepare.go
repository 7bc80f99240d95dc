package request

import (
	"github.com/kuberules/kuberules/internal/diff"
	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// Default fills in the defaults of both objects, unless they have them.
func (r *Request) Default() {
	if r.Defaulted {
		return
	}
	r.Defaulted = true
	r.Object.Kind.Rules.Default(&r.Options.Features, r.Object.Typed)
	if r.Old.Typed != nil {
		r.Object.Kind.Rules.DefaultOld(&r.Options.Features, r.Old.Typed)
	}
}

// Prepare brings the objects into the form that the kind's rules take. Call it once,
// before [Request.Validate], [Request.Warnings] and [Request.Finish].
func (r *Request) Prepare() {
	r.c = r.Options.Collector()
	if part := r.part(); part != nil {
		r.preparePart(part)
		return
	}
	if len(r.Object.Newer)+len(r.Old.Newer) > 0 {
		r.prepareNewer()
	}
	if !r.Object.Kind.Rules.AsSent {
		r.prepareTyped()
	}
}

// prepareNewer is resetUnwritable for the fields of package newer, and drops those whose gates are off.
func (r *Request) prepareNewer() {
	kind := &r.Object.Kind.Rules
	unwritable, ungated := "status", kind.Ungated
	if r.Op == UpdateStatus {
		unwritable, ungated = "spec", kind.Status.Ungated
	}
	if r.Op != Create || kind.Status == nil || !kind.Status.KeptOnCreate {
		r.Object.Newer.Replace(unwritable, r.Old.Newer)
	}
	r.c.Newer, r.c.OldNewer = r.Object.Newer, r.Old.Newer
	r.c.DropDisabledNewer(ungated...)
}

func (r *Request) prepareTyped() {
	r.Default()
	r.resetUnwritable()
	kind, obj, old := &r.Object.Kind.Rules, r.Object.Typed, r.Old.Typed
	if r.Op == UpdateStatus {
		kind.Status.Prepare(&r.c, obj, old)
		return
	}
	r.newGeneration = r.Op == Update && kind.NewGeneration(obj, old)
	kind.Prepare(&r.c, obj, old)
}

// resetUnwritable takes back the part of the object that the request cannot write. It comes
// from a copy, so that what the rules then set in the object does not show in the old one.
func (r *Request) resetUnwritable() {
	status, sent := r.Object.Kind.Rules.Status, r.Object.Typed
	switch {
	case status == nil, r.Op == Create && (status.ReadOnCreate || status.KeptOnCreate):
	case r.Op == Create:
		status.Copy(sent, r.Object.Kind.New())
	case r.Op == Update:
		status.Copy(sent, r.Old.Typed.DeepCopyObject().(rules.Object))
	default:
		kept := r.Old.Typed.DeepCopyObject().(rules.Object)
		*kinds.TypeMeta(kept), *meta.Of(kept) = *kinds.TypeMeta(sent), *meta.Of(sent)
		status.Copy(kept, sent)
		r.Object.Typed = kept
	}
}

// Finish turns the request's Object into what the server would store, and Old into
// what it has read. Call it once.
func (r *Request) Finish() {
	kind := &r.Object.Kind.Rules
	if kind.AsSent {
		r.prepareTyped()
	}
	m, counted := meta.Of(r.Object.Typed), kind.Meta(&r.c.Features).Generations
	switch {
	case r.Op == Create:
		if *m = meta.Created(*m); counted {
			m.Generation = 1
		}
	case r.Op == UpdateStatus && kind.Status.KeepsMetadata:
		*m = *meta.Of(r.Old.Typed)
	default:
		if *m = meta.Updated(*m, meta.Of(r.Old.Typed)); counted && r.Op == Update && (r.newGeneration || r.contentChanged()) {
			m.Generation++
		}
	}
	kind.Store(&r.c, r.Object.Typed, r.Old.Typed)
	r.Object.Newer, r.Old.Newer = r.c.Newer, r.c.OldNewer
}

func (r *Request) contentChanged() bool {
	var newer diff.Differ
	newer.CompareNewer("", r.c.OldNewer, r.c.Newer)
	return len(newer.Changes) > 0 || !diff.SameContent(r.Old.Typed, r.Object.Typed)
}
