package bundle

import (
	"bytes"
	"cmp"
	"errors"
	"path/filepath"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuberules/kuberules/bundle/internal/kustomize"
	"github.com/kuberules/kuberules/internal/codec/directory"
)

// The reasons for passing over a file beside kustomizations.
const (
	reasonUnlisted  = "not listed by its kustomization"
	reasonComponent = "component that nothing uses"
	// Kubebuilder leaves spare patches in a folder of that name.
	reasonPatch = "in a folder of patches"
)

// buildKustomizations builds those of the files that no other one uses. It returns the
// files without those that the builds stand for, and the builds by their paths.
func (o *opener) buildKustomizations(files []directory.File) ([]directory.File, map[string]*kustomize.Build) {
	var all []*kustomize.Kustomization
	byPath, folders, excluded := map[string]*kustomize.Kustomization{}, sets.New[string](), sets.New[string]()
	unreadable := sets.New[string]()
	for _, f := range files {
		switch {
		case f.PassedOver == directory.Excluded:
			excluded.Insert(kustomize.Resolve(f.Path))
		case f.PassedOver == "" && f.Err == nil && directory.IsKustomization(f.Path):
			byPath[f.Path] = o.tree.Open(filepath.Dir(f.Path))
			all = append(all, byPath[f.Path])
			folders.Insert(filepath.Dir(f.Path))
			if !byPath[f.Path].IsReadable() {
				unreadable.Insert(filepath.Dir(f.Path)) // Any file below it may be a patch.
			}
		}
	}
	if len(all) == 0 {
		return files, nil
	}
	roots, listed, builds := kustomize.Roots(all), sets.New[string](), map[string]*kustomize.Build{}
	for root := range roots {
		listed.Insert(root.Files()...)
	}
	for _, f := range files {
		if listed.Has(kustomize.Resolve(f.Path)) && isBelow(f.Path, folders) {
			folders.Insert(filepath.Dir(f.Path)) // such as a folder of patches
		}
	}

	var left []directory.File
	for _, f := range files {
		switch k := byPath[f.Path]; {
		case k != nil && !roots.Has(k), k == nil && listed.Has(kustomize.Resolve(f.Path)):
			continue
		case k != nil && k.IsComponent():
			f.PassedOver = reasonComponent
		case k != nil:
			builds[f.Path] = withoutExcluded(o.tree.Build(k, f.Path), excluded)
		case folders.Has(filepath.Dir(f.Path)), isBelow(f.Path, unreadable):
			f.PassedOver = cmp.Or(f.PassedOver, reasonUnlisted)
		case filepath.Base(filepath.Dir(f.Within)) == "patches":
			f.PassedOver = cmp.Or(f.PassedOver, reasonPatch)
		}
		left = append(left, f)
	}
	return left, builds
}

// isBelow reports whether path, or a folder above it, is in the set.
func isBelow(path string, set sets.Set[string]) bool {
	for !set.Has(path) && path != filepath.Dir(path) {
		path = filepath.Dir(path)
	}
	return set.Has(path)
}

func withoutExcluded(b *kustomize.Build, excluded sets.Set[string]) *kustomize.Build {
	built := len(b.Objects)
	b.Objects = slices.DeleteFunc(b.Objects, func(o kustomize.Object) bool { return isBelow(o.Origin, excluded) })
	b.Incomplete = b.Incomplete || len(b.Objects) < built
	return b
}

// openBuild yields the output of a kustomization as one file, with an object on each line.
func (o *opener) openBuild(found directory.File, b *kustomize.Build, yield yieldFile) bool {
	f := &file{name: found.Path, within: found.Within, built: b}
	o.builds = append(o.builds, f)
	if b.Failure != nil {
		f.err = errors.New(b.Failure.Message)
		return yieldFailed(f, yield)
	}
	var lines bytes.Buffer
	for _, object := range b.Objects {
		lines.Write(bytes.TrimSpace(object.JSON))
		lines.WriteByte('\n')
	}
	return yield(f, &lines)
}
