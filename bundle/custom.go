package bundle

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kuberules/kuberules/bundle/internal/install"
	"github.com/kuberules/kuberules/internal/codec"
	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/kinds/custom"
	"github.com/kuberules/kuberules/internal/options"
	"github.com/kuberules/kuberules/internal/value/lists"
)

// customVerdict is the part of a verdict that only definitions and custom resources have.
type customVerdict struct {
	// defines is set for a definition.
	defines *customKind
	// later, if set, judges the custom resource once all definitions are known.
	later func() *verdict
	// version is that of a custom resource.
	version string
	// undefined is the kind and the group of one that has no definition.
	undefined string
}

// postponed returns the stand-in for the verdict on a custom resource.
func postponed(judge func() *verdict) *verdict {
	return &verdict{customVerdict: customVerdict{later: judge}}
}

// isCustom reports whether doc is of a kind that only a definition can add.
func isCustom(doc *codec.Document) bool {
	return doc.Object.Kind == nil && doc.Err == nil && doc.Kind != "" && doc.Standing.State == kinds.StateCustom
}

// withCustomResources yields the verdicts in their order. A definition may stand after its
// objects, so from the first custom resource on they wait for the end of the input.
func (r *run) withCustomResources(verdicts iter.Seq[*verdict]) iter.Seq[*verdict] {
	return func(yield func(*verdict) bool) {
		var waiting []*verdict
		for v := range verdicts {
			r.definitions.install.add(v.defines)
			if v.later != nil || waiting != nil {
				waiting = append(waiting, v)
			} else if !yield(v) {
				return
			}
		}
		r.learnScopes()
		inParallel(len(waiting), func(i int) {
			if later := waiting[i].later; later != nil {
				waiting[i] = later()
			}
		})
		for _, v := range waiting {
			if v.version != "" && len(r.definitions.install) > 0 {
				r.customResources = append(r.customResources, v)
			}
			if !yield(v) {
				return
			}
		}
	}
}

// learnScopes takes the namespace from the old and existing objects whose definitions have none.
func (r *run) learnScopes() {
	scoped := func(id install.ID, f *file) install.ID {
		if k := r.definitions.current(id.GroupKind, f); k != nil && k.clusterScoped {
			id.Namespace = ""
		}
		return id
	}
	for _, o := range r.existing {
		o.id = scoped(o.id, o.file)
	}
	clear(r.old.byID)
	for _, o := range r.old.objects {
		o.id = scoped(o.id, o.file)
		r.old.byID[o.id] = append(r.old.byID[o.id], o)
	}
}

// judgeCustom is [run.judge] once all definitions are known.
func (r *run) judgeCustom(f *file, doc *codec.Document, remarks []remark, filter *findingFilter) *verdict {
	kind := schema.FromAPIVersionAndKind(doc.APIVersion, doc.Kind)
	k := r.definitions.current(kind.GroupKind(), f)
	if k.usable() {
		remarks = append(remarks, r.decodeCustom(k, doc, kind.Version)...)
	} else {
		remarks = append(remarks, r.judgeMetadata(f, doc)...)
	}
	v := r.judgePrepared(f, doc, remarks, filter)
	if v.version = kind.Version; k == nil && hasMetadata(doc) {
		v.undefined = v.shown(kind.GroupKind().String())
	}
	return v
}

// decodeCustom decodes doc by its definition, or says why that cannot be done.
func (r *run) decodeCustom(k *customKind, doc *codec.Document, name string) []remark {
	switch version := k.definition().Version(name); {
	case version == nil || !version.Served:
		return []remark{{severity: Error, rule: ruleNotServed, field: "apiVersion", message: notServed(k.definition(), name)}}
	case version.Err() != nil:
		message := fmt.Sprintf("not judged, as its definition in %s is not one that a server takes: %v", k.file.name, version.Err())
		return []remark{{severity: Warning, rule: ruleUnusableDefinition, field: "kind", message: message}}
	}
	doc.Decode(k.extend(r.opts))
	return nil
}

func notServed(d *custom.Definition, version string) string {
	served := lists.Map(d.Kinds(), func(k *kinds.Kind) string { return k.APIVersions[0] })
	if len(served) == 0 {
		return fmt.Sprintf("the definition %s serves no version at all", d.Source.Name)
	}
	return fmt.Sprintf("the definition %s does not serve %.63q: use %s", d.Source.Name, version, strings.Join(served, " or "))
}

// extend returns settings that know the kind of k, which is usable.
func (k *customKind) extend(opts options.Set) *options.Set {
	opts.Kinds = k.registry()
	return &opts
}

// optionsOfChange returns the settings under which the old object was stored, and those for the one of v.
func (r *run) optionsOfChange(v *verdict, old *oldObject) (before, after options.Set) {
	if !v.pending.kind.Is(kinds.Custom) {
		return r.old.opts, r.opts
	}
	current := r.definitions.current(old.id.GroupKind, v.file)
	previous := r.definitions.previous(old.id.GroupKind, old.file)
	if !previous.usable() {
		previous = current
	}
	return *previous.extend(r.old.opts), *current.extend(r.opts)
}

// noteDefinition is for a document that may be a definition. obj is what the server made of it, if anything.
func (v *verdict) noteDefinition(doc *codec.Document, obj kinds.Object) {
	if !isDefinition(doc) {
		return
	}
	accepted, _ := obj.Typed.(*custom.CRD)
	if v.pending != nil && len(v.pending.errors) > 0 {
		accepted, v.pending.errors = nil, oneError(v.pending.errors)
	}
	v.defines = newCustomKind(v.subject, func() *custom.CRD { return accepted })
}

// oneError returns the most telling of a definition's errors. One fault tends to give several:
// a costly rule also breaks the budget of its schema, and versions repeat their schemas.
func oneError(errors []remark) []remark {
	isAboutTotal := func(m remark) bool { return strings.Contains(m.message, "cost total") }
	direct := slices.DeleteFunc(slices.Clone(errors), isAboutTotal)
	if len(direct) == 0 {
		return errors[:1]
	}
	first, others := direct[0], slices.Compact(lists.Map(direct[1:], func(m remark) string { return cmp.Or(m.field, "the whole") }))
	if others = slices.DeleteFunc(others, func(path string) bool { return path == first.field }); len(others) > 0 {
		first.message += "; the server also refuses " + lists.JoinFirst(others, 5, ", ")
	}
	return []remark{first}
}
