package kustomize

import (
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"github.com/kuberules/kuberules/internal/value/rawjson"
)

// relaxations are what a build does differently from kustomize with its default settings.
// All but the first let it go on although objects are left out.
type relaxations struct {
	outsideFiles bool
	// unmatchedPatches makes it no error that a patch finds no object.
	unmatchedPatches bool
	// noMerges names the generators that are dropped, because they add to an absent object.
	noMerges       []string
	noReplacements bool
}

var unmatchedMerge = regexp.MustCompile(`Name:"([^"]*)".* does not exist; cannot merge or replace`)

// relax adds the next relaxation for err, and returns false if none is left.
func (c *relaxations) relax(err error) bool {
	switch merge := unmatchedMerge.FindStringSubmatch(err.Error()); {
	case merge != nil && !slices.Contains(c.noMerges, merge[1]):
		c.noMerges = append(c.noMerges, merge[1])
	case !c.unmatchedPatches:
		c.unmatchedPatches = true
	case !c.noReplacements:
		c.noReplacements = true
	default:
		return false
	}
	return true
}

// absence matches kustomize's errors for an object or a field that is not there.
var absence = regexp.MustCompile(`no matches for|no resource matches|failed to find unique target|cannot merge or replace|` +
	`nothing selected|unable to find field|unable to find or create field|is missing for replacement|cannot be mapped to a field|not found in corresponding resource`)

// followsFromOmission reports whether err may be due to what is left out.
func (b *Build) followsFromOmission(err error) bool {
	k := b.kustomizationAtFault(err)
	return b.Incomplete && k.mayLackObjects() && (b.Unsure || absence.MatchString(err.Error()))
}

// mayLackObjects is true for any component, since that works on the objects of its user.
func (k *Kustomization) mayLackObjects() bool {
	return k.IsComponent() || slices.ContainsFunc(k.closure(), func(member *Kustomization) bool { return len(member.leftOut) > 0 })
}

// applyTo returns what the library is to read of k.
//
//nolint:staticcheck // People still use the deprecated fields.
func (c *relaxations) applyTo(k *Kustomization) types.Kustomization {
	config := k.offline
	if !k.mayLackObjects() {
		return config
	}
	if c.noReplacements {
		config.Replacements, config.Vars = nil, nil
	}
	dropped := func(g types.GeneratorArgs) bool { return g.Behavior != "" && slices.Contains(c.noMerges, g.Name) }
	config.ConfigMapGenerator = slices.DeleteFunc(slices.Clone(config.ConfigMapGenerator), func(g types.ConfigMapArgs) bool { return dropped(g.GeneratorArgs) })
	config.SecretGenerator = slices.DeleteFunc(slices.Clone(config.SecretGenerator), func(g types.SecretArgs) bool { return dropped(g.GeneratorArgs) })
	if c.unmatchedPatches {
		config.Patches, config.PatchesStrategicMerge = nil, nil
		for _, entry := range k.offline.PatchesStrategicMerge {
			config.Patches = append(config.Patches, k.withTargets(mergePatch(entry))...)
		}
		for _, p := range k.offline.Patches {
			config.Patches = append(config.Patches, k.withTargets(p)...)
		}
	}
	return config
}

// mergePatch tells whether an entry is inline or a path.
func mergePatch(entry types.PatchStrategicMerge) types.Patch {
	if text := string(entry); strings.ContainsAny(text, "\n{") {
		return types.Patch{Patch: text}
	}
	return types.Patch{Path: string(entry)}
}

// withTargets returns a patch for each object of p, which selects the object that it names.
// Such a patch may select nothing.
func (k *Kustomization) withTargets(p types.Patch) (targeted []types.Patch) {
	text := []byte(p.Patch)
	if p.Path != "" {
		text, _ = readFile(k.path(p.Path)) // The library will report it.
	}
	objects, err := parse(text)
	if p.Target != nil || err != nil || len(objects) == 0 {
		return []types.Patch{p}
	}
	for _, object := range objects {
		kind, metadata := rawjson.Of(object).Get("kind").Text(), rawjson.Of(object).Get("metadata")
		id := resid.ResId{Gvk: resid.Gvk{Kind: kind}, Name: regexp.QuoteMeta(metadata.Get("name").Text()), Namespace: metadata.Get("namespace").Text()}
		targeted = append(targeted, types.Patch{Patch: string(object), Target: &types.Selector{ResId: id}, Options: p.Options})
	}
	return targeted
}
