package codec

import (
	"errors"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kjson "sigs.k8s.io/json"

	"github.com/kuberules/kuberules/internal/codec/decode"
	"github.com/kuberules/kuberules/internal/codec/place"
	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/options"
	"github.com/kuberules/kuberules/internal/value/rawjson"
)

var (
	errTooLarge    = fmt.Errorf("the object is over %d MiB as JSON, and the server takes no larger request", decode.MaxRequest>>20)
	errHelmSummary = fmt.Errorf("%w: this is Helm's summary of a release: use helm template or helm get manifest", decode.ErrNoKind)
)

// Document is one object of a manifest. It shares nothing with the input.
type Document struct {
	// Object is the caller's to change. It is the zero value for a kind that is not judged, and beside Err.
	Object kinds.Object
	// These are set for every kind, and beside Err as far as they could be read.
	APIVersion, Kind, Namespace, Name string
	// Standing is the zero value if there is no kind.
	Standing kinds.Standing
	Err      *Error
	// Further has the values of the wrong type that follow the one in Err.
	Further []*Error
	// Source is never nil. It outlives the Document without keeping Object alive.
	*Source
}

// document decodes value, which takes from implied the type that it lacks.
func (c *content) document(value rawjson.Value, implied metav1.TypeMeta, opts *options.Set) *Document {
	text := c.bytesOf(value)
	if fault := c.faultIn(value.Offset(), value.Offset()+len(text)); fault != nil {
		doc := c.bare(value, implied)
		doc.Err = doc.redactError(fault)
		return doc
	}
	if len(text) > decode.MaxRequest && rawjson.CompactSize(text) > decode.MaxRequest {
		if doc := c.bare(value, implied); !isList(doc, value) && (opts.AllKinds || opts.Judged(doc.typeMeta()) != nil) {
			return doc.fail("", errTooLarge)
		}
	}

	obj, err := decode.Implied(text, implied, opts)
	if obj.Kind != nil {
		doc := c.named(value, identity{*kinds.TypeMeta(obj.Typed), obj.Typed.GetNamespace(), obj.Typed.GetName()})
		doc.Object, doc.Standing = obj, opts.Kinds.StandingOf(doc.typeMeta(), &opts.Features)
		return doc
	}
	return c.bare(value, implied).undecoded(err, opts)
}

// Decode is for a document of a kind that was not known when it was read.
func (d *Document) Decode(opts *options.Set) { d.decode(d.JSON(), opts) }

// NewObject decodes the document once more, and leaves it as it is. It returns the zero value if that fails.
func (d *Document) NewObject(opts *options.Set) kinds.Object {
	obj, _ := decode.Implied(d.JSON(), d.typeMeta(), opts) // the document has had the error
	return obj
}

// decode completes a document that has its type and its name from text.
func (d *Document) decode(text []byte, opts *options.Set) {
	var err error
	if d.Object, err = decode.Implied(text, d.typeMeta(), opts); d.Object.Kind == nil {
		d.undecoded(err, opts)
		return
	}
	d.Standing = opts.Kinds.StandingOf(d.typeMeta(), &opts.Features)
}

// undecoded completes the document of another kind, or of one that failed with err.
func (d *Document) undecoded(err error, opts *options.Set) *Document {
	if d.Kind != "" {
		d.Standing = opts.Kinds.StandingOf(d.typeMeta(), &opts.Features)
	}
	var cause *decode.Error
	switch {
	case errors.Is(err, decode.ErrNoKind) && !d.root.value.Get("LAST DEPLOYED").Is(""):
		return d.fail("", errHelmSummary)
	case errors.As(err, &cause):
		for _, further := range cause.Further {
			d.Further = append(d.Further, d.errorAt(further.Field, further.Err))
		}
		return d.fail(cause.Field, cause.Err)
	case opts.AllKinds && d.Standing.Refused():
		return d.fail(d.Standing.Field, errors.New(d.Standing.Message))
	}
	return d
}

// identity is what any object says of itself.
type identity struct {
	metav1.TypeMeta
	namespace, name string
}

func identify(object rawjson.Value, implied metav1.TypeMeta) identity {
	id := identity{TypeMeta: implied}
	for key, value := range object.Members() {
		switch {
		case key.Is("apiVersion") && !value.Is(""):
			id.APIVersion = value.Text()
		case key.Is("kind") && !value.Is(""):
			id.Kind = value.Text()
		case key.Is("metadata"):
			id.namespace, id.name = value.Get("namespace").Text(), value.Get("name").Text()
		}
	}
	return id
}

// bare returns the document of an object that is not decoded.
func (c *content) bare(value rawjson.Value, implied metav1.TypeMeta) *Document {
	return c.named(value, identify(value, implied))
}

func (c *content) named(value rawjson.Value, id identity) *Document {
	return &Document{
		APIVersion: id.APIVersion, Kind: id.Kind, Namespace: id.namespace, Name: id.name,
		Source: &Source{content: c, kind: id.Kind, root: node{value: value, offset: value.Offset()}},
	}
}

// failed returns the document of content that has no JSON.
func (c *content) failed() *Document {
	doc := &Document{Source: &Source{content: c}}
	doc.Err = doc.redactError(c.err)
	return doc
}

func failed(err *Error) *Document { return failure(new(place.Text), err).failed() }

// fail gives d an error in place of its object, and returns it.
func (d *Document) fail(field string, cause error) *Document {
	d.Object, d.Err = kinds.Object{}, d.errorAt(field, cause)
	return d
}

func (d *Document) errorAt(field string, cause error) *Error {
	err := &Error{Position: d.Position(field), Field: field, Err: cause}
	if d.MayBeSecret() {
		return d.redactError(err)
	}
	return err
}

func (d *Document) typeMeta() metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: d.APIVersion, Kind: d.Kind}
}

// Unstructured returns a new copy of the object as it is written, with the type that its
// list implies. It returns nil for what has no kind, or no form in JSON.
func (d *Document) Unstructured() *unstructured.Unstructured {
	var obj unstructured.Unstructured
	if d.Kind == "" || kjson.UnmarshalCaseSensitivePreserveInts(d.JSON(), &obj.Object) != nil || obj.Object == nil {
		return nil
	}
	obj.SetKind(d.Kind)
	if d.APIVersion != "" {
		obj.SetAPIVersion(d.APIVersion)
	}
	return &obj
}
