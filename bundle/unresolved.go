package bundle

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/yaml"

	"github.com/kuberules/kuberules/bundle/internal/substitute"
	"github.com/kuberules/kuberules/internal/codec"
	"github.com/kuberules/kuberules/internal/options"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/value/names"
	"github.com/kuberules/kuberules/internal/value/rawjson"
)

// unresolved are the values of an object that only the deployment will know: those that
// are encrypted, or hold a variable that we were not given. Paths are in the form of [dotted].
type unresolved struct {
	// variables has the names in each value. It has none for an encrypted one.
	variables map[string][]string
	// holders are all the maps and lists above those values.
	holders sets.Set[string]
	// emptied are the parents of the values that had to be removed, because their fields take no string.
	emptied sets.Set[string]
	// removers take a value out of the content in which it was found.
	removers map[string]func()
}

// dotted writes every step of a path after a dot, since a finding may have a map's key in either form.
func dotted(path string) string {
	return strings.ReplaceAll(strings.ReplaceAll(path, "[", "."), "]", "")
}

func parentOf(path string) string { return path[:max(strings.LastIndexByte(path, '.'), 0)] }

func isEncrypted(doc *codec.Document) bool {
	return bytes.Contains(doc.JSON(), []byte("sops")) && rawjson.Of(doc.JSON()).Get("sops").Type() == rawjson.Object
}

func isCiphertext(text string) bool { return strings.HasPrefix(text, "ENC[") }

// substituteVariables works on the object as YAML, as Flux does. So a value takes the type that its text has there.
func (r *run) substituteVariables(doc *codec.Document, opts *options.Set) error {
	written, err := yaml.JSONToYAML(doc.JSON())
	if err != nil {
		return err
	}
	text, err := yaml.YAMLToJSON([]byte(substitute.Expand(string(written), r.Variables)))
	if err == nil {
		doc.Rewrite(text, opts)
	}
	return err
}

// resolve rewrites doc so that it can be decoded, and returns the values that cannot be judged.
func resolve(doc *codec.Document, opts *options.Set, variables sets.Set[string]) *unresolved {
	obj, encrypted := doc.Unstructured(), isEncrypted(doc)
	u := findUnresolved(doc, obj, variables, encrypted)
	for changed := encrypted; obj != nil && (changed || u.emptyFaulty(doc)); changed = false {
		text, _ := json.Marshal(obj.Object) // it came from JSON
		doc.Rewrite(text, opts)
	}
	u.removers = nil // they keep obj alive
	return u
}

// findUnresolved takes obj, which is doc's content or nil, and the variables that doc has
// without an escape. If obj is encrypted, it removes all that SOPS has put there.
func findUnresolved(doc *codec.Document, obj *unstructured.Unstructured, variables sets.Set[string], encrypted bool) *unresolved {
	u := &unresolved{variables: map[string][]string{}, holders: sets.New[string](), emptied: sets.New[string](), removers: map[string]func(){}}
	if obj == nil {
		return u
	}
	if encrypted {
		delete(obj.Object, "sops")
	}
	eachString(obj.Object, "", func(parent, key, text string, set func(any)) {
		found := slices.DeleteFunc(substitute.Names(text), func(name string) bool { return !variables.Has(name) })
		isHidden := encrypted && isCiphertext(text)
		if isHidden {
			set("")
		}
		if !isHidden && len(found) == 0 || isHidden && !names.IsConfigKey(key) && doc.MayBeSecret() {
			return // An invalid key is refused whatever its value.
		}
		field := dotted(strings.TrimPrefix(parent+"."+key, "."))
		u.variables[field] = found
		for path := parent; path != "" && !u.holders.Has(path); path = parentOf(path) {
			u.holders.Insert(path)
		}
		u.removers[field] = func() { set(nil); u.emptied.Insert(parent) }
	})
	if kind := tableKind(doc); kind != nil {
		for into, shorthand := range kind.Rules.Shorthands {
			if u.holders.Has(shorthand) {
				u.holders.Insert(into)
			}
		}
	}
	return u
}

// emptyFaulty removes the values that cannot be decoded, and reports whether there were any.
func (u *unresolved) emptyFaulty(doc *codec.Document) (found bool) {
	if doc.Err == nil || doc.Err.Field == "kind" || doc.Err.Field == "apiVersion" {
		return false
	}
	for _, err := range append([]*codec.Error{doc.Err}, doc.Further...) {
		if field := dotted(err.Field); u.removers[field] != nil {
			u.removers[field]()
			delete(u.removers, field)
			found = true
		}
	}
	return found
}

// eachString visits the strings below value, with a way to replace each.
func eachString(value any, path string, visit func(parent, key, text string, set func(any))) {
	enter := func(key string, child any, set func(any)) {
		if text, ok := child.(string); ok {
			visit(path, key, text, set)
		} else {
			eachString(child, strings.TrimPrefix(path+"."+key, "."), visit)
		}
	}
	switch value := value.(type) {
	case map[string]any:
		for key, child := range value {
			enter(key, child, func(next any) { value[key] = next })
		}
	case []any:
		for i, child := range value {
			enter(strconv.Itoa(i), child, func(next any) { value[i] = next })
		}
	}
}

// explains reports whether a remark may be due to an unresolved value: it is about that
// value or what holds it, or about a field beside it that the server fills in from it.
func (u *unresolved) explains(m remark, isWritten func(path string) bool) bool {
	if m.rule == report.UnknownField.Name() || m.rule == ruleRepeatedKey {
		return false
	}
	field := dotted(m.field)
	_, isValue := u.variables[field]
	return isValue || u.holders.Has(field) || u.emptied.Has(parentOf(field)) && !isWritten(m.field)
}

// mayBeDueToUnresolved reports whether the value of a variable, or a decrypted one, may avert a remark.
func (s subject) mayBeDueToUnresolved(m remark) bool {
	if m.severity == Note || m.rule == ruleUnusedSilence || m.besideVariables {
		return false
	}
	quotesVariable := !s.filter.skipsVariables && len(substitute.Names(m.message)) > 0
	return quotesVariable || s.filter.unresolved != nil && s.filter.unresolved().explains(m, s.source.Has)
}

// countUnresolved counts the values with a variable. If none was given, most are a
// script's own, and only the objects count that would otherwise have had a finding.
func (r *run) countUnresolved() {
	for _, s := range r.withFilters {
		if s.filter.unresolved == nil || !s.filter.droppedForUnresolved && len(r.Variables) == 0 {
			continue
		}
		for _, names := range s.filter.unresolved().variables {
			for _, name := range names {
				if s.source.MayBeSecret() {
					name = codec.Hidden
				}
				if r.report.Unresolved == nil {
					r.report.Unresolved = map[string]int{}
				}
				r.report.Unresolved[report.Shorten(name, maxName)]++
			}
		}
	}
}

// hasUnresolved reports whether some value of s is known only to the deployment.
func (s subject) hasUnresolved() bool {
	return s.filter != nil && s.filter.unresolved != nil && len(s.filter.unresolved().variables) > 0
}
