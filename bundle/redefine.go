package bundle

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuberules/kuberules/bundle/internal/install"
	"github.com/kuberules/kuberules/internal/codec"
	"github.com/kuberules/kuberules/internal/codec/decode"
	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/kinds/custom"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/value/rawjson"
)

// A redefinition is a definition of the install, and the one that it replaces. That is nil
// if only objects of the kind are known.
type redefinition struct{ before, after *customKind }

// An instance is a custom resource that is taken to be in the cluster.
type instance struct {
	subject
	id      install.ID
	version string
	origin  origin
}

type origin int

const (
	fromInstall origin = iota
	fromExisting
	fromOld
)

// reportRedefinitions says what the install's definitions break, and what they do to the objects that exist.
func (r *run) reportRedefinitions() {
	changed := map[*customKind]redefinition{}
	for _, kind := range slices.SortedFunc(maps.Keys(r.definitions.install), func(a, b schema.GroupKind) int { return cmp.Compare(a.String(), b.String()) }) {
		for _, after := range r.definitions.install[kind].all {
			switch before := r.definitions.previous(kind, after.file); {
			case before == nil:
				changed[after] = redefinition{after: after}
			case !bytes.Equal(before.spec(), after.spec()) && after.usable() && before.usable():
				changed[after] = redefinition{before, after}
				r.add(after.findings(r.compareDefinitions(before, after))...)
			}
		}
	}
	if len(changed) == 0 {
		return
	}
	instances := r.instances()
	findings := make([][]Finding, len(instances))
	inParallel(len(instances), func(i int) {
		o := instances[i]
		// Without the old definition, only objects that were read from a cluster show what is stored.
		if change := changed[r.definitions.install.nearest(o.id.GroupKind, o.file)]; change.after.usable() && (change.before != nil || o.origin == fromExisting) {
			findings[i] = o.findings(r.impact(change, o))
		}
	})
	r.add(slices.Concat(findings...)...)
}

func (k *customKind) spec() []byte { return rawjson.Of(k.source.JSON()).Get("spec").Bytes() }

func (r *run) compareDefinitions(before, after *customKind) (remarks []remark) {
	// An old install's definition has been judged as an update already, but only a cluster knows its stored versions.
	if live := r.definitions.existing.nearest(after.kind, after.file); live.usable() && live.name == after.name {
		remarks = r.judgeRedefinition(live.definition().Source, after.definition().Source)
	}
	for _, change := range after.definition().Incompatibilities(before.definition()) {
		remarks = append(remarks, remark{severity: Warning, rule: ruleIncompatible, field: change.Field, message: change.Message})
	}
	return remarks
}

// judgeRedefinition returns the errors of an update from a definition that a cluster has.
func (r *run) judgeRedefinition(live, next *custom.CRD) []remark {
	old, sent := live.DeepCopy(), next.DeepCopy()
	sent.ObjectMeta = *old.ObjectMeta.DeepCopy()
	sent.Annotations = next.Annotations
	kind := custom.DefinitionKind()
	kind.Rules.Settle(old, sent)
	update, err := request.Of(request.Update, kinds.Object{Kind: kind, Typed: sent}, kinds.Object{Kind: kind, Typed: old}, r.opts)
	if err != nil {
		return nil // both have been read before
	}
	answer, _ := update.Admit() // the answer has the errors
	remarks := errorRemarks(answer.Errors)
	for i := range remarks {
		remarks[i].rule = ruleUpdateRefused
	}
	return remarks
}

// instances returns each custom resource once, in the newest form that is known. Those that
// the install has and the server refuses have their findings already.
func (r *run) instances() (all []instance) {
	seen := sets.New[install.ID]()
	for _, v := range r.customResources {
		if seen.Insert(v.object.ID); v.outcome == accepted {
			all = append(all, instance{v.subject, v.object.ID, v.version, fromInstall})
		}
	}
	add := func(o instance) {
		if !seen.Has(o.id) && r.definitions.install[o.id.GroupKind] != nil {
			seen.Insert(o.id)
			all = append(all, o)
		}
	}
	for _, o := range r.existing {
		add(instance{o.subject, o.id, versionOf(o.doc), fromExisting})
	}
	for _, o := range r.old.objects {
		add(instance{o.subject, o.id, versionOf(o.doc), fromOld})
	}
	return all
}

func versionOf(doc *codec.Document) string { return path.Base(doc.APIVersion) }

func (r *run) impact(change redefinition, o instance) (remarks []remark) {
	warn := func(rule, field, format string, args ...any) {
		remarks = append(remarks, remark{severity: Warning, rule: rule, field: field, message: fmt.Sprintf(format, args...)})
	}
	after := change.after.definition()
	version := after.Version(o.version)
	if version == nil || !version.Served {
		warn(ruleObjectRefused, "apiVersion", "whoever next writes this object in this version is refused, as %s", notServed(after, o.version))
		return remarks
	}
	obj, err := decode.Untyped(custom.AnyKind(), o.source.JSON(), &r.opts)
	if err != nil {
		return nil // no server has stored that
	}
	var before *custom.Version
	if change.before != nil {
		before = change.before.definition().Version(o.version)
	}
	if before != nil && o.origin != fromInstall { // The install's own is about to be sent, with all its fields.
		_, _ = before.Prune(&r.opts.Features, obj.Typed.(*rules.Untyped)) // ImpactOn meets the same error
	}

	c := r.opts.Collector()
	impact := version.ImpactOn(&c, obj.Typed.(*rules.Untyped), before)
	for _, err := range impact.Errors {
		warn(ruleObjectRefused, err.Field, "the new definition makes this invalid, so the next change here is refused: %s", err.ErrorBody())
	}
	for _, lost := range impact.Pruned {
		if o.origin != fromInstall {
			warn(ruleFieldPruned, lost, "the new definition lacks this field, so the object loses it: keep the field in the schema, or move the value first")
		}
	}
	for _, filled := range impact.Defaulted {
		warn(ruleNewDefault, filled.Path, "the new definition gives the object %s here, without any write", report.ShortValue(filled.New))
	}
	return remarks
}

// definitionLoss is the error of a removed definition. contents are the old install's objects of its kind.
func (*run) definitionLoss(contents []*oldObject) []remark {
	var known rules.Group
	known.Add(int64(len(contents)), func(i int64) string { return contents[i].name })
	message := "removing this definition deletes every object of its kind in the cluster"
	if known.Count > 0 {
		message += fmt.Sprintf(", and so those of the old install (%v)", group(known))
	}
	message += ": keep it, or silence the rule if that is meant"
	return []remark{{severity: Error, rule: ruleObjectsDestroyed, field: "metadata.name", message: message}}
}
