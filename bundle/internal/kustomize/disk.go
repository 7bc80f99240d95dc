package kustomize

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/kuberules/kuberules/internal/codec"
	"github.com/kuberules/kuberules/internal/codec/yamljson"
	"github.com/kuberules/kuberules/internal/options"
)

// disk is the file system as the library sees it during one build.
type disk struct {
	filesys.FileSystem
	root  *Kustomization
	allow relaxations
	// byFile and byFolder have the kustomizations of the build.
	byFile, byFolder map[string]*Kustomization
	// mentionsSecret is set once a file is read that may hold a Secret's values.
	mentionsSecret bool
	objects        int
}

func newDisk(root *Kustomization, allow relaxations) *disk {
	d := &disk{FileSystem: filesys.MakeFsOnDisk(), root: root, allow: allow, byFile: map[string]*Kustomization{}, byFolder: map[string]*Kustomization{}}
	for _, k := range root.closure() {
		d.byFile[Resolve(k.file)], d.byFolder[k.folder] = k, k
	}
	return d
}

// CleanedAbs keeps the library from any kustomization that has not been taken offline.
func (d *disk) CleanedAbs(path string) (filesys.ConfirmedDir, string, error) {
	folder, file, err := d.FileSystem.CleanedAbs(path)
	if err == nil && file == "" && d.byFolder[folder.String()] == nil {
		return "", "", errors.New("a folder, where a file is expected")
	}
	return folder, file, err
}

func (d *disk) ReadFile(path string) (text []byte, err error) {
	path = Resolve(path)
	if d.allow.outsideFiles && !inRepositoryOf(d.root.folder, path) {
		return nil, errors.New("a file lies outside the repository")
	}
	if k := d.byFile[path]; k != nil {
		config := d.allow.applyTo(k)
		config.BuildMetadata = append(slices.Clip(config.BuildMetadata), types.OriginAnnotations)
		text, err = json.Marshal(config)
	} else if text, err = readFile(path); err == nil {
		err = cmp.Or(checkAliases(text), d.count(text))
	}
	d.mentionsSecret = d.mentionsSecret || mentionsSecret(text)
	return text, err
}

// maxObjects bounds the time of a build, which grows with the square of its objects. docs/gitops.md states it.
const maxObjects = 5000

var errTooManyObjects = fmt.Errorf("the build has over %d objects and patches, which takes kustomize minutes: split it, or pipe its output in", maxObjects)

// count adds the objects of a file, or of the list in it, to those of the build.
func (d *disk) count(text []byte) error {
	for doc := range codec.All(bytes.NewReader(text), new(options.Set)) {
		if doc.Kind != "" {
			d.objects++
		}
	}
	if d.objects > maxObjects {
		return errTooManyObjects
	}
	return nil
}

func mentionsSecret(text []byte) bool {
	return bytes.Contains(text, []byte("ecret")) || bytes.Contains(text, []byte("stringData"))
}

// inRepositoryOf reports whether path lies in the Git checkout around folder, or there is none.
func inRepositoryOf(folder, path string) bool {
	for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Lstat(filepath.Join(folder, ".git")); err == nil {
			below, err := filepath.Rel(folder, path)
			return err == nil && filepath.IsLocal(below)
		}
	}
	return true
}

// checkAliases applies the reader's limit on what aliases expand to. The library has none.
func checkAliases(text []byte) error {
	if !bytes.Contains(text, []byte("&")) || !bytes.Contains(text, []byte("*")) {
		return nil
	}
	for doc := range codec.All(bytes.NewReader(text), new(options.Set)) {
		if doc.Err != nil && yamljson.IsLimit(doc.Err) {
			return doc.Err.Err
		}
	}
	return nil
}
