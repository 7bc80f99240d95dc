package kustomize

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kuberules/kuberules/internal/codec/split"
	"github.com/kuberules/kuberules/internal/options"
	"github.com/kuberules/kuberules/internal/value/rawjson"
)

var (
	// nesting is what kustomize puts before the error of a base or a component.
	nesting = regexp.MustCompile(`(?:recursed accumulation of|couldn't make target for) path '([^']*)': `)

	// harmless matches the causes that name only objects, fields and files. Others may quote a file.
	harmless = regexp.MustCompile(strings.Join([]string{
		`no matches for (?:Id|OriginalId|CurrentId) \S+; failed to find unique target for patch`,
		`may not add resource with an already registered id: [\w./\[\]-]+`,
		`namespace transformation produces ID conflict`,
		`does not exist; cannot merge or replace`, `exists; (?:can't merge|behavior must be merge or replace)`,
		`\w+ operation does not apply: doc is missing (?:path|key): \\*"?[\w/~.-]*\\*"?`, `testing value [\w/~.-]+ failed`,
		`nothing selected by \S+`, `unable to find (?:or create )?field \\*"[^"]*" in replacement target`,
		`var '\{[\w-]+ [^']*\}' cannot be mapped to a field`,
		`unknown field`, `cannot unmarshal \w+ into Go struct field [\w.]+ of type \S+`,
		`cycle detected`, `kustomization.yaml is empty`, `Found multiple kustomization files`, `expected kind (?:!= )?'\w+'`,
		`(?:kind|apiVersion for \w+) should be [\w./ ]+`, `missing (?:kind|metadata\.name)`,
		`\S+: no such file or directory`, `a file lies outside the repository`, `aliases expand to more than [\w ]+`,
	}, "|"))
)

// kustomizationAtFault returns the innermost one that err names.
func (b *Build) kustomizationAtFault(err error) *Kustomization {
	for _, match := range slices.Backward(nesting.FindAllStringSubmatch(err.Error(), -1)) {
		if k := b.tree.byFolder[match[1]]; k != nil {
			return k
		}
	}
	return b.root
}

// diagnose prefers the reader's account of a broken file, which has its position, to kustomize's.
func (b *Build) diagnose(err error, files *disk) *fault {
	if files.objects > maxObjects {
		return &fault{file: b.root.file, err: errTooManyObjects}
	}
	k := b.kustomizationAtFault(err)
	repeatsKey := strings.Contains(err.Error(), "already defined")
	for _, member := range k.closure() {
		for _, file := range slices.Concat(member.resources, member.patchFiles()) {
			if member != k && !repeatsKey {
				break
			}
			if f := b.tree.faultOfFile(file, repeatsKey, slices.Contains(member.resources, file)); f != nil {
				return f
			}
		}
	}
	text := err.Error()
	if all := nesting.FindAllStringIndex(text, -1); all != nil {
		text = text[all[len(all)-1][1]:]
	}
	text = strings.ReplaceAll(text, k.folder+string(filepath.Separator), "")
	return &fault{file: k.file, err: refusal(text, files.mentionsSecret)}
}

// refusal returns the error for a message of the library.
func refusal(message string, mayQuoteSecret bool) error {
	switch cause := harmless.FindString(message); {
	case !mayQuoteSecret:
		message = strings.Join(strings.Fields(message), " ")
	case cause != "":
		message = cause
	default:
		message = "run kustomize build for the cause, which may quote a Secret"
	}
	return fmt.Errorf("kustomize cannot build this: %.600s", message)
}

// faultOfSyntax returns the fault of a file that the library refuses with err.
func (t *Tree) faultOfSyntax(file string, err error) *fault {
	if f := t.faultOfFile(file, false, false); f != nil {
		return f
	}
	text, _ := readFile(file) // err says so if it cannot be read
	f := &fault{file: file, err: refusal(err.Error(), mentionsSecret(text))}
	if _, name, ok := strings.Cut(err.Error(), `unknown field "`); ok {
		f.field = strings.TrimSuffix(name, `"`)
	}
	return f
}

// faultOfFile returns the first document that cannot be parsed or, as asked, repeats a key or is no whole object.
func (t *Tree) faultOfFile(file string, repeatsKey, wantsObjects bool) *fault {
	for _, doc := range t.read(file) {
		switch text := doc.JSON(); {
		case doc.Err != nil && split.IsKubectlOnly(doc.Err):
		case doc.Err != nil && (text == nil || wantsObjects && doc.Kind == "" && rawjson.Of(text).Type() != rawjson.Array):
			return &fault{file: file, at: doc.Err.Position, err: doc.Err.Err}
		case wantsObjects && doc.Kind != "" && doc.Name == "" && !strings.HasSuffix(doc.Kind, "List"):
			return &fault{file: file, at: doc.Position("metadata"), err: errors.New("kustomize needs a metadata.name, even beside generateName: add one")}
		case repeatsKey:
			if paths := doc.DropRepeatedKeys(new(options.Set)); paths != nil {
				return &fault{file: file, at: doc.Position(paths[0]), err: errors.New("the key is given twice, which kustomize refuses: remove one")}
			}
		}
	}
	return nil
}
