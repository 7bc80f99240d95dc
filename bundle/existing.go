package bundle

import (
	"io"
	"iter"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuberules/kuberules/bundle/internal/install"
	"github.com/kuberules/kuberules/internal/codec"
	"github.com/kuberules/kuberules/internal/kinds"
)

// existingObject is one that the cluster has beside the install. It is not judged.
type existingObject struct {
	subject
	id install.ID
	// doc has the object, defaulted, if it is of a built-in kind that could be decoded.
	doc *codec.Document
	// failure is set for a document that cannot be read.
	failure []Finding
}

const nothingExisting = "this is empty: check the path or the command that fed it; if the cluster has nothing, leave it out"

func (r *run) readExisting() { r.readEach(r.Existing, nothingExisting, r.readExistingInput) }

// readExistingInput reports whether the files have any text. An empty list is an answer too.
func (r *run) readExistingInput(files iter.Seq2[*file, io.Reader]) (found bool) {
	noting := func(yield yieldFile) {
		files(func(f *file, text io.Reader) bool { return yield(f, io.TeeReader(text, (*written)(&found))) })
	}
	for o := range codec.Map(noting, withoutDefinitions(r.opts), r.keepExisting) {
		switch {
		case o.failure != nil:
			r.report.Unreadable++
			r.add(o.failure...)
		case o.id.Name != "":
			r.existing = append(r.existing, o)
			r.definitions.existing.add(r.unjudgedKind(o.subject, o.doc))
		}
	}
	return found
}

// written is a writer that only notes that it was used.
type written bool

func (w *written) Write(text []byte) (int, error) {
	*w = true
	return len(text), nil
}

// keepExisting is called for many documents at once, and must not change r.
func (r *run) keepExisting(f *file, doc *codec.Document) *existingObject {
	if !isDefinition(doc) { // Those are large, and most are never needed.
		r.prepare(doc, &r.opts)
	}
	id := r.idOf(doc)
	o := &existingObject{subject: subjectOf(f, id, doc), id: id, doc: doc}
	if obj := doc.Object; obj.Kind != nil {
		obj.Typed.SetNamespace(id.Namespace)
		obj.Kind.Rules.Default(&r.opts.Features, obj.Typed)
	} else if outcome, findings := r.judgeUndecoded(o.subject, doc); outcome == unreadable {
		o.failure = findings
	}
	return o
}

// object returns the zero value for a kind that was not decoded. The caller must not change it.
func (o *existingObject) object() kinds.Object { return o.doc.Object }

// describeExisting returns the existing objects that the install neither replaces nor removes.
func (r *run) describeExisting() (described []*install.Object) {
	if len(r.existing) == 0 {
		return nil
	}
	replaced := sets.New[install.ID]()
	for _, m := range r.members {
		replaced.Insert(m.object.ID)
	}
	for _, o := range r.existing {
		if !replaced.Has(o.id) && !r.old.isPruned(o.id) {
			described = append(described, install.Describe(o.id, o.object(), o.doc.JSON()).Existing())
		}
	}
	return described
}
