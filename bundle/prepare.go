package bundle

import (
	"bytes"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuberules/kuberules/bundle/internal/substitute"
	"github.com/kuberules/kuberules/internal/codec"
	"github.com/kuberules/kuberules/internal/options"
	"github.com/kuberules/kuberules/internal/value/rawjson"
)

// prepare rewrites doc as a tool would send it. It returns the remarks about that, and the
// filter for all later ones.
func (r *run) prepare(doc *codec.Document, opts *options.Set) ([]remark, *findingFilter) {
	remarks := repeatedKeyRemarks(doc.DropRepeatedKeys(opts))
	if doc.Kind == "" || doc.JSON() == nil || isCiphertext(doc.Kind) {
		return remarks, nil
	}
	s := newFilter(rawjson.Of(doc.JSON()).Get("metadata"))

	var variables sets.Set[string]
	if !s.skipsVariables && bytes.Contains(doc.JSON(), []byte("${")) {
		variables = sets.New(substitute.Names(string(doc.JSON()))...)
		if len(r.Variables) > 0 && r.substituteVariables(doc, opts) != nil {
			remarks = append(remarks, remark{severity: Error, rule: ruleRefused, message: "with its variables filled in, the object is no longer valid YAML: put quotes into the values that need them"})
		}
	}
	switch {
	case isEncrypted(doc) || len(variables) > 0 && doc.Err != nil:
		found := resolve(doc, opts, variables)
		s.unresolved = func() *unresolved { return found }
	case len(variables) > 0:
		// Most are a script's own, in an object of which nothing is said.
		s.unresolved = sync.OnceValue(func() *unresolved { return findUnresolved(doc, doc.Unstructured(), variables, false) })
	}
	return remarks, s
}

func repeatedKeyRemarks(paths []string) (remarks []remark) {
	if slices.Contains(paths, "kind") && slices.Contains(paths, "metadata") {
		return []remark{{severity: Error, rule: ruleRefused, field: "kind", message: "given twice, so that only the last of two objects counts: put a line --- between them"}}
	}
	for _, path := range paths {
		remarks = append(remarks, remark{severity: Warning, rule: ruleRepeatedKey, field: path, message: "the key is given twice, and only the last value counts: remove one"})
	}
	return remarks
}

// addFirst puts remarks before the findings of v. An error among them refuses the object.
func (v *verdict) addFirst(remarks []remark) {
	if v.pending != nil {
		v.pending.others = append(remarks, v.pending.others...)
		return
	}
	findings := v.subject.findings(remarks)
	if slices.ContainsFunc(findings, func(f Finding) bool { return f.Severity == Error }) {
		v.outcome, v.stored = refused, nil
	}
	v.findings = append(findings, v.findings...)
}

// leaveUnjudged reports whether nothing can be said of an object: no tool applies it, or
// a part of its kustomization that may change it is left out.
func (v *verdict) leaveUnjudged() bool {
	return v.kind != "" && (v.lifecycle.skipped || v.file.built != nil && v.file.built.Unsure)
}
