package decode

import (
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"
	kjson "sigs.k8s.io/json"

	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/options"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/value/rawjson"
)

// Untyped decodes valid JSON as an untyped kind, whatever type it states. An error is an [*Error].
func Untyped(kind *kinds.Kind, data []byte, opts *options.Set) (kinds.Object, error) {
	obj, fault := asUntyped(kind, data, opts)
	if fault != nil {
		return kinds.Object{}, fault
	}
	return obj, nil
}

// asUntyped decodes valid JSON as a kind that has a schema and no Go type.
func asUntyped(kind *kinds.Kind, data []byte, opts *options.Set) (kinds.Object, *Error) {
	untyped := new(rules.Untyped)
	obj := kinds.Object{Kind: kind, Typed: untyped}
	repeated, err := kjson.UnmarshalStrict(data, &untyped.Content)
	if err != nil {
		return obj, &Error{Err: Revealing(report.ShortValue(err.Error()), "a number is out of range")}
	}
	unknown := Paths(repeated)
	if metadata := rawjson.Of(data).Get("metadata"); metadata.Type() != rawjson.Null {
		inMetadata, fault := unmarshal(metadata.Bytes(), &untyped.ObjectMeta, field.NewPath("metadata"))
		if fault != nil {
			return obj, fault
		}
		for _, path := range inMetadata {
			unknown = append(unknown, "metadata."+path)
		}
	}
	delete(untyped.Content, "apiVersion")
	delete(untyped.Content, "kind")
	delete(untyped.Content, "metadata")

	pruned, err := kind.Schema.Prune(&opts.Features, untyped)
	if at := new(field.Error); errors.As(err, &at) {
		return obj, &Error{Field: at.Field, Err: errors.New(at.Detail)}
	}
	if fault := new(Error); errors.As(err, &fault) {
		return obj, fault
	}
	if err != nil {
		return obj, &Error{Err: err}
	}
	for _, path := range slices.Concat(unknown, pruned) {
		addUnknown(&obj, path)
	}
	return obj, nil
}

// Into decodes valid JSON into what obj points to, and returns the unknown and repeated fields.
func Into(data []byte, obj any) ([]string, error) {
	unknown, fault := unmarshal(data, obj, nil)
	if fault != nil {
		return nil, fault
	}
	return unknown, nil
}
