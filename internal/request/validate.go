package request

import (
	"sync"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/options"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// Validate returns the server's errors, and then those of Strict. Call it once.
func (r *Request) Validate() field.ErrorList {
	if len(r.c.Errors) > 0 {
		return r.c.Errors // the server does not get as far as validation
	}
	kind, c, obj, old := &r.Object.Kind.Rules, &r.c, r.Object.Typed, r.Old.Typed
	r.checkVersion()
	switch r.Op {
	case Create:
		r.checkNew()
	case Update:
		kind.Meta(&c.Features).Update(c, meta.Of(obj), meta.Of(old))
		if part := r.part(); part != nil {
			part.Validate(c, obj, old)
		} else {
			kind.Validate(c, obj, old)
		}
	case UpdateStatus:
		r.checkStatusMetadata()
		kind.Status.Validate(c, obj, old)
	}
	if r.Options.Strict {
		refused, _ := r.breaches()
		for _, breach := range refused {
			c.Errors = append(c.Errors, breach.AsError())
		}
	}
	if len(c.Errors) == 0 {
		return nil
	}
	return c.Errors
}

func (r *Request) checkNew() {
	kind, c, m := &r.Object.Kind.Rules, &r.c, meta.Of(r.Object.Typed)
	metadata := kind.Meta(&c.Features)
	if !metadata.Last {
		metadata.Create(c, m)
	}
	kind.Validate(c, r.Object.Typed, nil)
	if metadata.Last && len(c.Errors) == 0 {
		metadata.Create(c, m)
	}
	if len(c.Errors) == 0 {
		meta.GenerateNameInURL(c, m)
	}
}

func (r *Request) checkVersion() {
	kind, apiVersion := r.Object.Kind, kinds.TypeMeta(r.Object.Typed).APIVersion
	if !r.Options.ExplicitRelease {
		return
	}
	switch serving := kind.Serving(apiVersion); {
	case r.c.On(serving):
	case r.c.Features.Release() < serving.First():
		r.c.Invalid(report.Root("apiVersion"), apiVersion, "no release before %s serves this kind in this version", serving.First())
	default:
		r.c.Invalid(report.Root("apiVersion"), apiVersion, "no release after %s serves this version: use %q", serving.Last(), kind.APIVersions[0])
	}
}

func (r *Request) checkStatusMetadata() {
	kind, sent, old := &r.Object.Kind.Rules, meta.Of(r.Object.Typed), meta.Of(r.Old.Typed)
	switch {
	case kind.Status.KeepsMetadata:
		meta.CheckOld(&r.c, old)
	case kind.Status.Meta != nil:
		kind.Status.Meta(&r.c.Features).Update(&r.c, sent, old)
	default:
		fixed := kind.Meta(&r.c.Features)
		fixed.FixedName = true
		fixed.Update(&r.c, sent, old)
	}
}

// Warnings returns the breaches of the reference that Strict refuses, and all other
// warnings but those of unknown fields. The object may be invalid. Call it once.
func (r *Request) Warnings() (refused, warnings []report.Warning) {
	kind := &r.Object.Kind.Rules
	meta.Warn(&r.c, meta.Of(r.Object.Typed))
	if r.Op == UpdateStatus {
		kind.Status.Warn(&r.c, r.Object.Typed, r.Old.Typed)
	} else {
		kind.Warn(&r.c, r.Object.Typed, r.Old.Typed)
	}
	refused, tolerated := r.breaches()
	warnings, r.c.Warnings = r.c.Warnings, nil
	return refused, append(warnings, tolerated...)
}

// breaches parts the object's breaches of the reference into those that Strict refuses,
// and the rest: those that it has from the old object, or that a controller has copied.
func (r *Request) breaches() (refused, tolerated []report.Warning) {
	found := r.breachesOf(r.Object.Typed)
	switch {
	case len(found) == 0 || !r.Options.Strict || r.Object.Kind.Rules.Derived(r.Object.Typed):
		return nil, found
	case r.Old.Typed == nil:
		return found, nil
	}
	return report.SplitBreaches(found, r.breachesOf(r.Old.Typed))
}

func (r *Request) breachesOf(obj rules.Object) []report.Warning {
	find := r.Object.Kind.Rules.Breaches
	if r.Op == UpdateStatus {
		find = r.Object.Kind.Rules.Status.Breaches
	}
	others := r.c.Warnings
	r.c.Warnings = nil
	find(&r.c, obj)
	found := r.c.Warnings
	r.c.Warnings = others
	return found
}

// Errors is [Request.Validate] for objects of a kind whose rules take them as sent.
// They are neither copied nor changed, and a valid one costs no allocation here.
func Errors(op Operation, obj, old rules.Object, opts options.Set) field.ErrorList {
	r := borrow(op, obj, old, opts)
	defer r.release()
	return r.Validate()
}

// Warnings returns the warnings for obj without copying it, like [Errors]. A kind
// without a status has no warnings for one.
func Warnings(op Operation, obj, old rules.Object, opts options.Set) []report.Warning {
	r := borrow(op, obj, old, opts)
	defer r.release()
	if op == UpdateStatus && r.Object.Kind.Rules.Status == nil {
		return nil
	}
	_, warnings := r.Warnings()
	return warnings
}

// requestPool holds requests for reuse. One cannot stay on the stack, as the table's
// functions get its collector.
var requestPool = sync.Pool{New: func() any { return new(Request) }}

func borrow(op Operation, obj, old rules.Object, opts options.Set) *Request {
	r, kind := requestPool.Get().(*Request), opts.Kinds.Of(obj)
	r.Op, r.Options = op, opts
	r.Object, r.Old = kinds.Object{Kind: kind, Typed: obj}, kinds.Object{Kind: kind, Typed: old}
	r.Object.Newer, r.Old.Newer = kind.Newer().Read(obj, &r.Options.Features), kind.Newer().Read(old, &r.Options.Features)
	r.Prepare()
	return r
}

func (r *Request) release() {
	*r = Request{}
	requestPool.Put(r)
}
