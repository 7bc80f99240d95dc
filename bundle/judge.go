package bundle

import (
	"cmp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/bundle/internal/install"
	"github.com/kuberules/kuberules/internal/codec"
	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/kinds/allkinds"
	"github.com/kuberules/kuberules/internal/options"
	"github.com/kuberules/kuberules/internal/plugins"
	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/value/rawjson"
)

// A verdict is all that can be said of one document without the others.
type verdict struct {
	subject
	customVerdict
	outcome  outcome
	bySchema bool
	findings []Finding
	stored   *unstructured.Unstructured

	// object is nil if the document is none.
	object    *install.Object
	lifecycle lifecycle
	// pending is set until the object has been compared with the old one that it replaces.
	pending *pending
	// candidate is set for an object without an error.
	candidate *candidate
}

// pending is the verdict on an object as a new one.
type pending struct {
	id    install.ID
	kind  *kinds.Kind
	doc   *codec.Document
	reach plugins.Reach
	// errors are the server's, which those of an update replace. The others hold either way.
	errors, others []remark
}

type outcome int

const (
	accepted outcome = iota
	refused
	otherKind
	noObject
	unreadable
)

// judge is called for many documents at once, and must not change r.
func (r *run) judge(f *file, doc *codec.Document) *verdict {
	prepared, filter := r.prepare(doc, &r.opts)
	if isCustom(doc) {
		return postponed(func() *verdict { return r.judgeCustom(f, doc, prepared, filter) })
	}
	return r.judgePrepared(f, doc, prepared, filter)
}

// judgePrepared adds the remarks that there are about doc so far to its own.
func (r *run) judgePrepared(f *file, doc *codec.Document, prepared []remark, filter *findingFilter) *verdict {
	id := r.idOf(doc)
	v := &verdict{subject: subjectOf(f, id, doc), lifecycle: lifecycleOf(doc)}
	if v.filter = filter; v.leaveUnjudged() {
		v.outcome, v.filter, v.object = otherKind, nil, install.Describe(id, kinds.Object{}, nil)
		return v
	}
	if doc.Object.Kind != nil && (doc.Standing.State != kinds.StateOptional || r.silences(ruleOptionalAPI)) {
		v.bySchema = doc.Object.Kind.Is(kinds.SchemaOnly)
		r.judgeObject(v, id, doc)
	} else {
		v.outcome, v.findings = r.judgeUndecoded(v.subject, doc)
		v.noteDefinition(doc, kinds.Object{})
		if text := doc.JSON(); doc.Kind != "" {
			v.object = install.Describe(id, kinds.Object{}, text)
		}
	}
	v.addFirst(prepared)
	if v.object != nil && !f.values {
		v.object.Chart, _, _ = strings.Cut(doc.Template(), "/")
	}
	return v
}

func subjectOf(f *file, id install.ID, doc *codec.Document) subject {
	s := subject{file: f, source: doc.Source, kind: doc.Kind, namespace: doc.Namespace, name: doc.Name}
	if obj := doc.Object; obj.Kind != nil {
		s.name = cmp.Or(s.name, obj.Typed.GetGenerateName())
	}
	if tableKind(doc) != nil {
		s.namespace = id.Namespace
	}
	return s
}

// idOf gives a misspelt or outdated type the ID of the one to use. A kind outside the
// table is taken to have a namespace.
func (r *run) idOf(doc *codec.Document) install.ID {
	id := install.ID{
		GroupKind: groupKindOf(doc),
		Namespace: cmp.Or(doc.Namespace, r.namespace()), Name: doc.Name,
	}
	if kind := tableKind(doc); kind != nil {
		id.GroupKind = kind.GroupKind()
		if !kind.Namespaced() {
			id.Namespace = ""
		}
	}
	return id
}

// tableKind returns the entry of the kind that doc is, or is meant to be, or nil.
func tableKind(doc *codec.Document) *kinds.Kind {
	if doc.Object.Kind != nil {
		return doc.Object.Kind
	}
	builtIn := allkinds.For(feature.Newest)
	return cmp.Or(builtIn.Named(metav1.TypeMeta{APIVersion: doc.APIVersion, Kind: doc.Kind}), builtIn.Named(doc.Standing.Use))
}

// judgeUndecoded says why a document has no object.
func (r *run) judgeUndecoded(s subject, doc *codec.Document) (outcome, []Finding) {
	fail := func(o outcome, rule string) (outcome, []Finding) {
		remarks := []remark{{severity: Error, rule: rule, field: doc.Err.Field, message: doc.Err.Err.Error() + noKindAdvice(doc), at: doc.Err.Position}}
		for _, err := range doc.Further {
			remarks = append(remarks, remark{severity: Error, rule: rule, field: err.Field, message: err.Err.Error(), at: err.Position})
		}
		return s.verdictOf(o, remarks...)
	}
	// What was found in a directory, and has no name, need not be a manifest.
	state, stray := doc.Standing.State, s.file.within != "" && doc.Name == ""
	switch {
	case s.file.err != nil:
		return unreadable, []Finding{s.finding(remark{severity: Error, rule: ruleUnreadable, message: s.file.err.Error()})}
	case doc.Err == nil && state == kinds.StateOptional && !r.silences(ruleOptionalAPI):
		return s.verdictOf(refused, remark{severity: Error, rule: ruleOptionalAPI, field: doc.Standing.Field, message: doc.Standing.Message})
	case doc.Err == nil:
		return otherKind, nil
	case isStray(s.file, doc):
		return fail(noObject, ruleUnreadable)
	case stray && state == kinds.StateNotServed && doc.Standing.Use == (metav1.TypeMeta{}):
		return otherKind, nil // such as a kubeconfig
	case r.NewerCluster && mayBeNewer(doc):
		return s.verdictOf(otherKind, remark{severity: Warning, rule: ruleNewerAPI, field: doc.Standing.Field, message: r.unknownToRelease(doc.Standing.Message)})
	case state == kinds.StateNotServed:
		return fail(refused, ruleNotServed)
	case state == kinds.StateMisspelt:
		return fail(refused, ruleUnknownKind)
	case state == kinds.StateJudged && doc.Err.Field != "":
		return fail(refused, ruleRefused)
	}
	return fail(unreadable, ruleUnreadable)
}

// judgeObject judges a decoded object as a new one. If the old install has its name, the verdict stays pending.
func (r *run) judgeObject(v *verdict, id install.ID, doc *codec.Document) {
	opts, obj := r.opts, doc.Object
	opts.Namespace = id.Namespace
	if obj.Typed.GetUID() != "" {
		obj.Kind.Rules.Anonymize(obj.Typed) // it was read from a cluster
	}
	obj.Kind.Rules.DropPlaceholders(obj.Typed) // a Job that was saved from -print may have them
	answer := create(obj, opts)
	v.pending = &pending{id: id, kind: obj.Kind, doc: doc, reach: plugins.ReachOf(obj), errors: errorRemarks(answer.Errors)}
	v.pending.others = append(r.warningRemarks(obj.Kind, answer), r.judgeMove(id, doc)...)
	if r.Stored != nil && len(answer.Errors) == 0 {
		obj.Kind.Rules.DropPlaceholders(obj.Typed) // a cluster would refuse them
		v.stored = redacted(obj, doc)
	}
	v.object, doc.Object = install.Describe(id, obj, doc.JSON()), kinds.Object{}
	v.noteDefinition(doc, obj)
	if len(r.old.byID[id]) == 0 {
		r.conclude(v, nil)
	}
}

// conclude judges the change from old, which may be nil, and places the findings.
func (r *run) conclude(v *verdict, old *oldObject) {
	remarks := slices.DeleteFunc(append(r.judgeChange(v, old), v.pending.others...), func(m remark) bool { return r.silences(m.rule) })
	moveToShorthands(remarks, v.pending.kind.Rules.Shorthands, v.pending.doc)
	if remarks = v.filtered(remarks); slices.ContainsFunc(remarks, remark.refuses) {
		v.outcome, v.stored = refused, nil
		v.object.Refused()
	} else {
		v.candidate = r.candidateOf(v, old)
	}
	v.findings, v.pending = v.subject.findings(remarks), nil
}

// moveToShorthands moves each remark about an entry of a map to the shorthand in which doc gives that entry.
func moveToShorthands(remarks []remark, shorthands map[string]string, doc *codec.Document) {
	for i, r := range remarks {
		into, key, _ := strings.Cut(strings.TrimSuffix(r.field, "]"), "[")
		if shorthand := shorthands[into]; shorthand != "" && rawjson.Of(doc.JSON()).Get(shorthand).Get(key).Type() == rawjson.String {
			remarks[i].field = shorthand + "[" + key + "]"
		}
	}
}

// create runs a create request, which changes obj into what the server would store.
func create(obj kinds.Object, opts options.Set) request.Answer {
	req, err := request.Of(request.Create, obj, kinds.Object{}, opts)
	if err != nil {
		return request.Answer{Errors: field.ErrorList{cmp.Or(obj.Kind.Rules.Readable(obj.Typed), field.InternalError(nil, err))}}
	}
	req.Env.Plugins = plugins.BeforeRules()
	answer, _ := req.Admit() // the answer has the errors
	return answer
}

func errorRemarks(errs field.ErrorList) []remark {
	var remarks []remark
	for _, err := range errs {
		r := remark{severity: Error, rule: ruleRefused, field: err.Field, message: err.ErrorBody(), leftOut: report.LeftOut(err)}
		if isNotServed(err) {
			r.rule = ruleNotServed
		}
		remarks = append(remarks, r)
	}
	return remarks
}

func (r *run) warningRemarks(kind *kinds.Kind, answer request.Answer) []remark {
	var remarks []remark
	for _, w := range answer.Warnings {
		m := remark{severity: Warning, rule: w.Rule.Name(), field: w.Field, message: w.Message, leftOut: w.LeftOut()}
		switch {
		case w.Rule == report.VersionNotServed && slices.ContainsFunc(answer.Errors, isNotServed):
			continue
		case w.Rule == report.UnknownField:
			m.message = unknownField(kind, &r.opts.Features, w.Field)
			if !r.NewerCluster || kind.Is(kinds.Custom) {
				m.severity = Error // as kubectl has it
			} else {
				m.message = r.unknownToRelease(m.message)
			}
		}
		remarks = append(remarks, m)
	}
	return remarks
}

func isNotServed(err *field.Error) bool { return err.Field == "apiVersion" }
