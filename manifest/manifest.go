package manifest

import (
	"bytes"
	"errors"
	"io"
	"iter"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kuberules/kuberules/internal/decode/rawjson"
)

// Document is one object of a manifest. It shares nothing with the input, and
// stays valid after later documents have been read.
type Document struct {
	// Object is an *endpoints.Endpoints, a *statefulset.StatefulSet or a
	// *flowschema.FlowSchema, without defaults. It is nil for any other kind,
	// and beside an error.
	Object runtime.Object
	// Unknown holds the paths of Object's unknown and repeated fields in the
	// order of the file. Like the server's list, it ends at 100.
	Unknown []string
	// APIVersion, Kind and Name are set for every kind, and beside an error as
	// far as they could be read.
	APIVersion, Kind, Name string

	fields *index
}

// Decode returns the one object in data, which is JSON or YAML, as the server
// decodes a request body. It is an error if data holds none, or several. A list
// is not opened, and counts as another kind: use [Read] for files.
func Decode(data []byte) (Document, error) {
	if len(data) <= maxDocument && rawjson.Of(data).Type() == rawjson.Object {
		// Good JSON needs neither splitting nor a separate check of its syntax.
		src := jsonSource(bytes.Clone(data), startOfFile())
		if doc, err := src.document(src.root, metav1.TypeMeta{}); err == nil {
			return doc, nil
		}
	}

	var only *source
	for src, err := range sources(bytes.NewReader(data), asServer) {
		if err != nil {
			return Document{}, err
		}
		if only != nil {
			return Document{}, &Error{Position: src.position(src.root.Offset()), Err: errors.New("a second document, where one object is expected")}
		}
		only = src
	}
	if only == nil {
		return Document{}, &Error{Position: startOfFile(), Err: errors.New("the input holds no object")}
	}
	return only.document(only.root, metav1.TypeMeta{})
}

// Read yields the objects of a YAML or JSON stream in order, with the values
// that kubectl would send. It passes over empty documents, and yields a list's
// items in place of the list. A document or item that cannot be read yields an
// error, and the next one follows; an error from r is the last. Read consumes r
// as it goes, and holds one document at a time.
func Read(r io.Reader) iter.Seq2[Document, error] {
	return func(yield func(Document, error) bool) {
		if r == nil {
			yield(Document{}, &Error{Position: startOfFile(), Err: errors.New("the reader is nil")})
			return
		}
		for src, err := range sources(r, asKubectl) {
			if err != nil {
				if !yield(Document{}, err) {
					return
				}
			} else if !src.open(src.root, metav1.TypeMeta{}, 0, yield) {
				return
			}
		}
	}
}

// reading says who would be the first to parse JSON: a file goes through kubectl.
type reading int

const (
	asServer reading = iota
	asKubectl
)

// sources yields the documents of r that are not empty, each as JSON.
func sources(r io.Reader, how reading) iter.Seq2[*source, error] {
	return func(yield func(*source, error) bool) {
		for c, err := range split(r) {
			switch {
			case err != nil:
				if !yield(nil, err) {
					return
				}
			case c.isJSON:
				if how == asKubectl {
					dropZeroFractions(c.text)
				}
				if !yield(jsonSource(c.text, c.start), nil) {
					return
				}
			case !yamlSources(c, yield):
				return
			}
		}
	}
}
