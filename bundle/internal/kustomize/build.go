package kustomize

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
)

// Build is the output of a kustomization.
type Build struct {
	// Folder is that of the kustomization, as the user has named it.
	Folder  string
	Objects []Object
	// Failure says why kustomize refuses to build it.
	Failure *Remark
	// LeftOut are the entries that take the network or another program.
	LeftOut []Remark
	// Outside is set if it reads a file outside its folder, which not every tool allows.
	Outside *Remark
	// Incomplete is set if objects may be absent for what is left out, and Unsure if those present may differ.
	Incomplete, Unsure bool

	tree  *Tree
	root  *Kustomization
	fault *fault
	// patches are found on first use: a sound install needs none.
	patches func() []patch
}

// Object is one of the output.
type Object struct {
	JSON []byte
	// Origin is the resolved path of the file that defines or generates it, or "".
	Origin string
}

// Remark is something to say about a place in a file.
type Remark struct {
	Place
	Message string
}

// Build builds k, whose file the user knows by the given path.
func (t *Tree) Build(k *Kustomization, path string) *Build {
	b := &Build{Folder: filepath.Dir(path), tree: t, root: k}
	b.patches = sync.OnceValue(b.findPatches)
	for _, member := range k.closure() {
		b.fault = cmp.Or(b.fault, member.fault)
		for _, o := range member.leftOut {
			b.leaveOut(member, o)
		}
	}
	if b.fault == nil {
		b.build()
	}
	if f := b.fault; f != nil {
		b.Failure = &Remark{b.placeIn(f.file, f.field), f.err.Error()}
		if f.at.Line > 0 {
			b.Failure.Place = Place{File: b.Failure.File, Position: f.at}
		}
	}
	return b
}

func (b *Build) leaveOut(k *Kustomization, o omission) {
	b.Incomplete = b.Incomplete || o.effect != checksObjects
	b.Unsure = b.Unsure || o.effect == changesObjects
	message := o.what + " is left out"
	if o.effect == changesObjects {
		message += ", and no object that it may change is judged"
	}
	message += fmt.Sprintf(": to judge all, run kustomize build%s %s | kuberules -", o.flags, b.Folder)
	b.LeftOut = append(b.LeftOut, Remark{b.placeIn(k.file, b.tree.fieldOf(k, o.entry)), message})
}

// build runs kustomize, and again with each relaxation that its error calls for.
func (b *Build) build() {
	var allow relaxations
	for {
		disk, err := b.run(allow)
		switch {
		case err == nil:
			return
		case !allow.outsideFiles && strings.Contains(err.Error(), "security; file"):
			allow.outsideFiles = true
			b.Outside = &Remark{
				b.placeIn(b.kustomizationAtFault(err).file, ""),
				"a file outside this folder is read: Flux allows that, but kubectl, kustomize and Argo CD only with --load-restrictor LoadRestrictionsNone",
			}
		case !b.followsFromOmission(err):
			b.fault = b.diagnose(err, disk)
			return
		case !allow.relax(err):
			b.Unsure = true
			b.LeftOut = append(b.LeftOut, Remark{b.placeIn(b.root.file, ""), "nothing of this kustomization is judged: it cannot be built without what is left out"})
			return
		}
		b.Unsure = b.Unsure || allow.noReplacements
	}
}

// library guards the schemas that kustomize keeps in package variables.
var library sync.Mutex

func (b *Build) run(allow relaxations) (files *disk, err error) {
	files = newDisk(b.root, allow)
	options := krusty.MakeDefaultOptions()
	options.Reorder = krusty.ReorderOptionUnspecified
	if allow.outsideFiles {
		options.LoadRestrictions = types.LoadRestrictionsNone
	}

	library.Lock()
	defer library.Unlock()
	defer recoverAs(&err)
	output, err := krusty.MakeKustomizer(options).Run(files, b.root.folder)
	if err != nil {
		return files, err
	}
	objects := make([]Object, output.Size())
	for i, r := range output.Resources() {
		if objects[i], err = b.objectOf(r); err != nil {
			return files, err
		}
	}
	b.Objects = objects
	return files, nil
}

func (b *Build) objectOf(r *resource.Resource) (object Object, err error) {
	if origin, _ := r.GetOrigin(); origin != nil { // A patch may have overwritten it.
		object.Origin = b.root.path(cmp.Or(origin.Path, origin.ConfiguredIn))
	}
	if !slices.Contains(b.root.written.BuildMetadata, types.OriginAnnotations) {
		if err := r.SetOrigin(nil); err != nil {
			return object, err
		}
	}
	object.JSON, err = r.MarshalJSON()
	return object, err
}
