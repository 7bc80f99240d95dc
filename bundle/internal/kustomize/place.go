package kustomize

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kuberules/kuberules/internal/codec"
	"github.com/kuberules/kuberules/internal/options"
	"github.com/kuberules/kuberules/internal/value/rawjson"
)

// Place is a position in a file, and the line there if that may be shown.
type Place struct {
	File string
	codec.Position
	Excerpt       string
	ExcerptColumn int
}

// read returns the documents of a file, or none if it cannot be read.
func (t *Tree) read(file string) []*codec.Document {
	text, _ := readFile(file) // The library reports that.
	return documentsOf(text)
}

func documentsOf(text []byte) []*codec.Document {
	return slices.Collect(codec.All(bytes.NewReader(text), new(options.Set)))
}

// documents is [Tree.read] with a cache, and safe for concurrent use.
func (t *Tree) documents(file string) []*codec.Document {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.parsed == nil {
		t.parsed = map[string][]*codec.Document{}
	}
	if _, ok := t.parsed[file]; !ok {
		t.parsed[file] = t.read(file)
	}
	return t.parsed[file]
}

// first returns the first document of a file that could be parsed, or nil.
func (t *Tree) first(file string) *codec.Document {
	for _, doc := range t.documents(file) {
		if doc.JSON() != nil {
			return doc
		}
	}
	return nil
}

// shown returns a resolved path as the user would write it.
func (b *Build) shown(file string) string {
	if below, err := filepath.Rel(b.root.folder, file); err == nil {
		return filepath.Join(b.Folder, below)
	}
	return file
}

// placeIn returns the place of a field of a kustomization. It has no excerpt: the line may give a generated Secret's value.
func (b *Build) placeIn(file, field string) Place {
	place := Place{File: b.shown(file)}
	if doc := b.tree.first(file); doc != nil {
		place.Position = doc.Position(field)
	}
	return place
}

// placeOf returns the place of a field of an object or a patch.
func (b *Build) placeOf(file string, doc *codec.Document, field string) Place {
	place := Place{File: b.shown(file), Position: doc.Position(field)}
	place.Excerpt, place.ExcerptColumn = doc.Excerpt(place.Position)
	return place
}

// fieldOf returns the path of the first string in k that is an entry, or ends in "=" and that entry.
func (t *Tree) fieldOf(k *Kustomization, entry string) string {
	doc := t.first(k.file)
	if doc == nil {
		return ""
	}
	return search(rawjson.Of(doc.JSON()), "", func(_, text string) bool { return text == entry || strings.HasSuffix(text, "="+entry) })
}

// search returns the path of the first scalar below value that is wanted, or "".
// key is that of the scalar, or of the list that holds it.
func search(value rawjson.Value, path string, wanted func(key, text string) bool) string {
	var walk func(value rawjson.Value, path, key string) string
	walk = func(value rawjson.Value, path, key string) string {
		if isScalar(value) && wanted(key, textOf(value)) {
			return path
		}
		for name, member := range value.Members() {
			if found := walk(member, path+"["+name.Text()+"]", name.Text()); found != "" {
				return found
			}
		}
		for i, element := range value.Elements() {
			if found := walk(element, fmt.Sprintf("%s[%d]", path, i), key); found != "" {
				return found
			}
		}
		return ""
	}
	return walk(value, path, path)
}

func isScalar(value rawjson.Value) bool {
	return value.Type() != rawjson.Object && value.Type() != rawjson.Array
}

// textOf returns a scalar without quotes.
func textOf(value rawjson.Value) string {
	switch value.Type() {
	case rawjson.String:
		return value.Text()
	case rawjson.Number, rawjson.Bool:
		return string(value.Bytes())
	}
	return ""
}
