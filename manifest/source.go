package manifest

import (
	"errors"
	"sort"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberules/kuberules/internal/decode"
	"github.com/kuberules/kuberules/internal/decode/rawjson"
)

// source is a document as JSON, with the way back to the file. The items of a
// list share one.
type source struct {
	json []byte
	root rawjson.Value
	// position returns the place in the file of the key or element at an offset of json.
	position func(offset int) Position
	// faults are YAML values that JSON cannot hold, in order. A null stands in
	// for each, so that the other items of a list can still be read.
	faults []fault
}

type fault struct {
	offset int
	err    *Error
}

// jsonSource returns the source for JSON text that begins at start.
func jsonSource(text []byte, start Position) *source {
	// Checkpoints keep a look-up short, even if the text is one long line.
	const interval = 512
	checkpoints := sync.OnceValue(func() []Position {
		points := []Position{start}
		for end := interval; end <= len(text); end += interval {
			points = append(points, points[len(points)-1].after(text[end-interval:end]))
		}
		return points
	})
	return &source{json: text, root: rawjson.Of(text), position: func(offset int) Position {
		return checkpoints()[offset/interval].after(text[offset-offset%interval : offset])
	}}
}

// document decodes value, which takes from implied the type that it lacks.
func (s *source) document(value rawjson.Value, implied metav1.TypeMeta) (Document, error) {
	doc := Document{fields: &index{source: s, root: node{value: value, offset: value.Offset()}}}
	text := s.json // The root needs no search for its end.
	if value.Offset() != s.root.Offset() {
		text = value.Bytes()
	}
	if err := s.faultIn(value.Offset(), value.Offset()+len(text)); err != nil {
		doc.identify(value, implied)
		return doc, err
	}

	var err error
	doc.Object, doc.Unknown, err = decode.Item(text, implied)
	if named, ok := doc.Object.(metav1.Object); ok {
		meta := doc.Object.GetObjectKind().(*metav1.TypeMeta)
		doc.APIVersion, doc.Kind, doc.Name = meta.APIVersion, meta.Kind, named.GetName()
		return doc, nil
	}
	doc.identify(value, implied)
	var cause *decode.Error
	if errors.As(err, &cause) {
		return doc, doc.errorAt(cause.Field, cause.Err)
	}
	return doc, err
}

// faultIn returns the first fault from offset start up to end, or nil.
func (s *source) faultIn(start, end int) error {
	i := sort.Search(len(s.faults), func(i int) bool { return s.faults[i].offset >= start })
	if i < len(s.faults) && s.faults[i].offset < end {
		return s.faults[i].err
	}
	return nil
}

// identify reads the type and name of an object that was not decoded.
func (d *Document) identify(object rawjson.Value, implied metav1.TypeMeta) {
	d.APIVersion, d.Kind = implied.APIVersion, implied.Kind
	for key, value := range object.Members() {
		switch {
		case key.Is("apiVersion") && !value.Is(""):
			d.APIVersion = value.Text()
		case key.Is("kind") && !value.Is(""):
			d.Kind = value.Text()
		case key.Is("metadata"):
			d.Name = value.Get("name").Text()
		}
	}
}

func (d Document) errorAt(field string, cause error) error {
	return &Error{Position: d.Position(field), Field: field, Err: cause}
}
