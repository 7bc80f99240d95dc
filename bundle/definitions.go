package bundle

import (
	"cmp"
	"crypto/sha256"
	"path/filepath"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kuberules/kuberules/internal/codec"
	"github.com/kuberules/kuberules/internal/codec/decode"
	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/kinds/custom"
	"github.com/kuberules/kuberules/internal/options"
	"github.com/kuberules/kuberules/internal/value/rawjson"
)

// definitions are the CustomResourceDefinitions that a check has met, by where they stand.
type definitions struct {
	install, existing, old customKinds
}

type customKinds map[schema.GroupKind]*definitionsOfKind

// definitionsOfKind has several definitions if there are overlays.
type definitionsOfKind struct {
	all []*customKind
	// last has the last one at or below each path, and first the first one with each text.
	last  map[string]*customKind
	first map[[sha256.Size]byte]*customKind
}

// A customKind is the document of one definition. Only those that are needed are decoded and compiled.
type customKind struct {
	subject
	kind          schema.GroupKind
	clusterScoped bool
	// definition returns nil if the server would refuse it.
	definition func() *custom.Definition
	// registry has the served versions.
	registry func() *kinds.Registry
}

func definitionKind() schema.GroupKind { return custom.DefinitionKind().GroupKind() }

func isDefinition(doc *codec.Document) bool { return groupKindOf(doc) == definitionKind() }

func groupKindOf(doc *codec.Document) schema.GroupKind {
	return schema.FromAPIVersionAndKind(doc.APIVersion, doc.Kind).GroupKind()
}

// definedBy returns the kind that the JSON of a definition adds.
func definedBy(text []byte) schema.GroupKind {
	spec := rawjson.Of(text).Get("spec")
	return schema.GroupKind{Group: spec.Get("group").Text(), Kind: spec.Get("names").Get("kind").Text()}
}

// newCustomKind calls read when the definition is first needed. That returns nil for a refused one.
func newCustomKind(s subject, read func() *custom.CRD) *customKind {
	text := s.source.JSON()
	k := &customKind{subject: s, kind: definedBy(text), clusterScoped: rawjson.Of(text).Get("spec").Get("scope").Is(string(apiextensionsv1.ClusterScoped))}
	k.definition = sync.OnceValue(func() *custom.Definition {
		if crd := read(); crd != nil && len(crd.Spec.Versions) > 0 {
			return custom.Define(crd)
		}
		return nil
	})
	k.registry = sync.OnceValue(func() *kinds.Registry { return kinds.BuiltIn().With(k.definition().Kinds()...) })
	return k
}

// unjudgedKind is for a definition that a cluster has taken already. It returns nil for any other document.
func (r *run) unjudgedKind(s subject, doc *codec.Document) *customKind {
	if !isDefinition(doc) {
		return nil
	}
	return newCustomKind(s, func() *custom.CRD {
		crd := new(custom.CRD)
		if _, err := decode.Into(doc.JSON(), crd); err != nil {
			return nil
		}
		custom.DefinitionKind().Rules.Default(&r.opts.Features, crd)
		return crd
	})
}

// withoutDefinitions returns settings under which definitions stay text. Most of those that a
// cluster has are not needed, and they are large.
func withoutDefinitions(opts options.Set) *options.Set {
	opts.Kinds = opts.Kinds.Without(definitionKind())
	return &opts
}

func (all *customKinds) add(k *customKind) {
	if k == nil {
		return
	}
	if *all == nil {
		*all = customKinds{}
	}
	if (*all)[k.kind] == nil {
		(*all)[k.kind] = &definitionsOfKind{last: map[string]*customKind{}, first: map[[sha256.Size]byte]*customKind{}}
	}
	n := (*all)[k.kind]
	n.all = append(n.all, k)
	for path := range k.file.pathsUpwards {
		n.last[path] = k
	}
	// Overlays repeat the definitions of their base, which are compiled once.
	if sum := sha256.Sum256(k.source.JSON()); n.first[sum] == nil {
		n.first[sum] = k
	} else {
		k.definition, k.registry = n.first[sum].definition, n.first[sum].registry
	}
}

// nearest returns the definition of a kind that stands closest to a file, and of equals the last, or nil.
func (all customKinds) nearest(kind schema.GroupKind, f *file) *customKind {
	if n := all[kind]; n != nil {
		for path := range f.pathsUpwards {
			if k := n.last[path]; k != nil {
				return k
			}
		}
	}
	return nil
}

// pathsUpwards yields the path of f, those of the folders above it, and "". It prefers the
// path below a directory, as the old and the new install have different roots.
func (f *file) pathsUpwards(yield func(string) bool) {
	path := cmp.Or(f.within, f.name)
	for yield(path) && path != "" {
		path = path[:max(strings.LastIndexByte(path, filepath.Separator), 0)]
	}
}

// current returns the definition that an object in f meets once the install is applied, or nil.
func (d *definitions) current(kind schema.GroupKind, f *file) *customKind {
	return cmp.Or(d.install.nearest(kind, f), d.existing.nearest(kind, f), d.old.nearest(kind, f))
}

// previous returns the one that the cluster has before, or nil.
func (d *definitions) previous(kind schema.GroupKind, f *file) *customKind {
	return cmp.Or(d.old.nearest(kind, f), d.existing.nearest(kind, f))
}

// usable reports whether objects can be judged by k, which may be nil.
func (k *customKind) usable() bool { return k != nil && k.definition() != nil }
