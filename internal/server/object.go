package server

import (
	"bytes"
	"net/http"
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kuberules/kuberules/internal/codec/decode"
	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/request/patching"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
	"github.com/kuberules/kuberules/internal/value/quantity"
)

// Object is one state of an object. It is shared with the store and with other callers,
// and must not be changed: not by [kinds.Object.As] either, so copy it first.
//
// Typed states its apiVersion and kind. Kind is nil for a body that is never stored, such
// as a Scale or a TokenRequest. Typed is then of k8s.io/api's type.
type Object struct {
	kinds.Object

	key      string
	revision uint64
	// size is about the number of bytes that etcd would hold.
	size   int
	claims []string
	// derived keeps what has been worked out from the object: its encodings, versions and fields.
	derived sync.Map
}

// derive returns what compute returns, and keeps it for the next caller with that key.
func derive[T any](o *Object, key any, compute func() (T, error)) (T, error) {
	if value, ok := o.derived.Load(key); ok {
		return value.(T), nil
	}
	value, err := compute()
	if err == nil {
		o.derived.Store(key, value)
	}
	return value, err
}

// Encoded returns what encode returns, and keeps it for the next caller with that format.
func (o *Object) Encoded(format string, encode func() ([]byte, error)) ([]byte, error) {
	return derive(o, format, encode)
}

// JSON returns the whole object. The caller must not change the bytes.
func (o *Object) JSON() ([]byte, error) {
	type jsonKey struct{}
	return derive(o, jsonKey{}, o.EncodeJSON)
}

// editableCopy returns an object whose own fields can be set, such as its resourceVersion.
func (o *Object) editableCopy() *Object {
	return &Object{Object: o.ShallowCopy(), key: o.key, revision: o.revision, size: o.size}
}

// version is an entry, and the one of its apiVersions that a request names.
type version struct {
	kind *kinds.Kind
	name schema.GroupVersionKind
}

// view returns a stored object as a request in some version reads it.
func (c *call) view(stored *Object) (*Object, error) {
	to := version{c.kind, c.version}
	if stored.Kind == to.kind && stored.Typed.GetObjectKind().GroupVersionKind() == to.name {
		return stored, nil
	}
	convert := func() (*Object, error) {
		obj, err := c.convert(c.reread(stored.Object), to)
		return &Object{Object: obj, key: stored.key, revision: stored.revision}, err
	}
	if merger, ok := to.kind.Schema.(patching.Merger); ok && merger.NeedsWebhook() && stored.Kind.Version != to.kind.Version {
		return convert() // the webhook may be down by now, or give another answer
	}
	return derive(stored, to, convert)
}

// reread returns a copy of obj. If its definition has changed since it was stored, the copy has
// the defaults of the new schema, and only its fields.
func (c *call) reread(obj kinds.Object) kinds.Object {
	obj = obj.DeepCopy()
	versions := c.catalog.versions(obj.Kind.GroupKind())
	i := slices.IndexFunc(versions, func(k *kinds.Kind) bool { return k.Version == obj.Kind.Version })
	if untyped, ok := obj.Typed.(*rules.Untyped); ok && i >= 0 && versions[i] != obj.Kind {
		obj.Kind = versions[i]
		_, _ = obj.Kind.Schema.Prune(&c.settings.Features, untyped) // what was stored stays readable
		obj.Kind.Rules.Default(&c.settings.Features, untyped)
	}
	return obj
}

// convert may change obj, and the result may share its memory.
func (c *call) convert(obj kinds.Object, to version) (kinds.Object, error) {
	var err error
	if (obj.Kind.Schema == nil) == (to.kind.Schema == nil) {
		obj, err = obj.In(to.kind, &c.settings.Features)
	} else {
		obj, err = c.relabel(obj, to)
	}
	if err != nil {
		return obj, failure(http.StatusInternalServerError, metav1.StatusReasonUnknown, "%v", err)
	}
	obj.Typed.GetObjectKind().SetGroupVersionKind(to.name)
	return obj, nil
}

// relabel converts between a version that has a Go type and one that has none, whose fields are taken to be the same.
func (c *call) relabel(obj kinds.Object, to version) (kinds.Object, error) {
	obj.Typed.GetObjectKind().SetGroupVersionKind(to.name)
	data, err := obj.EncodeJSON()
	if err != nil {
		return obj, err
	}
	return decode.JSON(data, &c.settings)
}

// message is a type of k8s.io/api, which a server stores as protobuf.
type message interface {
	Marshal() ([]byte, error)
	Unmarshal([]byte) error
	Size() int
}

// storable returns obj as the store holds it. It takes obj over.
func (c *call) storable(obj kinds.Object) (*Object, error) {
	kind := c.storedKind()
	obj, err := c.convert(obj, version{kind, kind.GroupVersionKind})
	if err != nil {
		return nil, err
	}
	stored := &Object{Object: kinds.Object{Kind: kind, Typed: obj.Typed, Newer: obj.Newer}}
	switch typed := obj.Typed.(type) {
	case *rules.Untyped:
		stored.size = typed.ObjectMeta.Size() + sizeOf(typed.Content)
	case message:
		stored.Typed = kind.New()
		stored.size, err = recode(typed, stored.Typed.(message))
		stored.Typed.GetObjectKind().SetGroupVersionKind(kind.GroupVersionKind)
	default:
		stored.Object, stored.size, err = c.recodeJSON(stored.Object)
	}
	if claims := c.hooks.Claims; claims != nil && err == nil {
		stored.claims = claims(stored.Typed)
	}
	return stored, err
}

// recode leaves out what protobuf cannot hold: empty lists, and fractions of a second.
func recode(from, to message) (size int, err error) {
	data, err := from.Marshal()
	if err == nil {
		err = to.Unmarshal(data)
	}
	// Size also fills the caches of quantities, which readers would otherwise write to at once.
	return to.Size(), err
}

// recodeJSON is recode for one of our own types.
func (c *call) recodeJSON(obj kinds.Object) (_ kinds.Object, size int, err error) {
	data, err := obj.EncodeJSON()
	if err == nil {
		obj, err = decode.JSON(data, &c.settings)
	}
	return obj, len(data), err
}

// sizeOf estimates the length of a JSON value's text.
func sizeOf(value any) int {
	size := len(`"",`)
	switch value := value.(type) {
	case string:
		size += len(value)
	case []any:
		for _, item := range value {
			size += sizeOf(item)
		}
	case map[string]any:
		for key, member := range value {
			size += sizeOf(key) + sizeOf(member)
		}
	}
	return size
}

// storedAlike reports whether writing b over a would leave the stored bytes as they are.
func (c *call) storedAlike(a, b *Object) bool {
	// Most changes show without encoding. A spec or an untyped object can hold the same JSON in two forms.
	if !quantity.DeepEqual(meta.Of(a.Typed), meta.Of(b.Typed)) || c.Subresource == kinds.Status && b.Kind.Schema == nil && !quantity.DeepEqual(a.Typed, b.Typed) {
		return false
	}
	first, err := a.JSON()
	second, _ := b.EncodeJSON()
	return err == nil && bytes.Equal(first, second)
}
