package patching

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"reflect"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kuberules/kuberules/internal/codec"
	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/request/fieldmanager"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/value/rawjson"
)

// applied returns what a server-side apply makes of the live object, or creates.
func (w *Write) applied() (kinds.Object, error) {
	merged, err := w.mergedObject()
	if err != nil {
		return kinds.Object{}, err
	}
	obj, err := w.decodeMerged(merged)
	w.Unclassified = err != nil || len(obj.Unknown) > 0
	switch {
	case err != nil:
		return obj, badConfiguration(err)
	case len(obj.Unknown) > 0:
		return obj, badConfiguration(errors.New(report.Printable(obj.Unknown[0]) + ": the release has no such field: remove it, or name the cluster's release"))
	case obj.Typed.GetName() == "":
		return obj, badConfiguration(errors.New("metadata.name: an apply needs a name, and generates none"))
	}
	return obj, nil
}

func (w *Write) decodeMerged(merged []byte) (kinds.Object, error) {
	if !w.kind.Is(kinds.Custom) {
		return w.decode(merged)
	}
	var whole map[string]any
	if err := w.parse(merged, &whole); err != nil {
		return kinds.Object{}, err
	}
	return w.unpruned(whole)
}

// unpruned returns a custom resource that shares the content of whole. The server does not prune
// what an apply has merged, so a null stays, and is then refused or defaulted.
func (w *Write) unpruned(whole map[string]any) (kinds.Object, error) {
	head, content := map[string]any{}, maps.Clone(whole)
	for _, name := range []string{"apiVersion", "kind", "metadata"} {
		head[name] = whole[name]
		delete(content, name)
	}
	obj, err := request.Copy(&unstructured.Unstructured{Object: head}, &w.Options)
	if untyped, ok := obj.Typed.(*rules.Untyped); ok && err == nil {
		untyped.Content = content
	}
	return obj, err
}

// mergedObject notes the new owners, and returns the result as JSON.
func (w *Write) mergedObject() ([]byte, error) {
	config, err := w.configuration()
	if err != nil {
		return nil, err
	}
	base := w.old
	if w.creates() {
		if base, err = w.emptyObject(config); err != nil {
			return nil, err
		}
	}
	live, err := w.contentOf(base)
	if err != nil {
		return nil, err
	}
	resource, err := w.resource()
	if err != nil {
		return nil, err
	}
	return w.merge(resource, live, config)
}

// readYAML makes the body of an apply valid JSON.
func (w *Write) readYAML() error {
	if json.Valid(w.Patch) {
		return nil
	}
	data, err := codec.OneAsJSON(w.Patch)
	if err != nil {
		return badConfiguration(err)
	}
	w.Patch = data
	return nil
}

// configuration decodes the body of an apply.
func (w *Write) configuration() (*unstructured.Unstructured, error) {
	config := new(unstructured.Unstructured)
	if rawjson.Of(w.Patch).Type() != rawjson.Object {
		return nil, badConfiguration(errors.New("it is no object"))
	}
	if err := w.parse(w.Patch, &config.Object); err != nil {
		return nil, badConfiguration(errors.New("it has a number out of range"))
	}
	return config, nil
}

// emptyObject sets the kind of an apply that creates, and returns the object that it is merged into.
func (w *Write) emptyObject(config *unstructured.Unstructured) (kinds.Object, error) {
	stated := metav1.TypeMeta{APIVersion: config.GetAPIVersion(), Kind: config.GetKind()}
	kind := w.Options.Kinds.Named(stated)
	if kind == nil {
		return kinds.Object{}, request.BadRequest("%.80q of %.80q is not a kind that is judged here", stated.Kind, stated.APIVersion)
	}
	if wanted := cmp.Or(w.Options.Kinds.Of(w.Live), kind); wanted != kind {
		return kinds.Object{}, request.BadRequest("the configuration is a %s of %s, which a %T cannot hold", stated.Kind, stated.APIVersion, w.Live)
	}
	obj := kinds.Object{Kind: kind, Typed: kind.New()}
	*kinds.TypeMeta(obj.Typed) = stated
	w.setKind(obj)
	return obj, nil
}

// merge applies config to live, notes the new owners, and returns the result as JSON.
func (w *Write) merge(resource *fieldmanager.Resource, live fieldmanager.Object, config *unstructured.Unstructured) ([]byte, error) {
	if config.GroupVersionKind() != resource.Kind {
		return nil, request.BadRequest("the configuration says that it is %.80q of %.80q: use %q of %q",
			config.GetKind(), config.GetAPIVersion(), resource.Kind.Kind, resource.Kind.GroupVersion())
	}
	if entries, _, _ := unstructured.NestedFieldNoCopy(config.Object, "metadata", "managedFields"); entries != nil {
		return nil, badConfiguration(errors.New("metadata.managedFields: an apply cannot set them: remove them"))
	}
	if err := checkApplyLimits(live, config.Object); err != nil {
		return nil, err
	}
	if err := resource.Check(config.Object); err != nil {
		w.Unclassified = true
		return nil, badConfiguration(err)
	}
	merged, err := resource.Apply(live, config.Object, w.Manager, w.Options.Write.Force)
	switch {
	case apierrors.IsConflict(err):
		return nil, err
	case err != nil:
		w.Unclassified = true
		return nil, request.BadRequest("live object: %v", err)
	}
	w.entries = merged.Entries
	// An apply that leaves a custom resource as it is adds no defaults.
	w.defaulted = w.kind.Is(kinds.Custom) && !w.creates() && reflect.DeepEqual(merged.Content, live.Content)
	data, _ := json.Marshal(merged.Content) // all of it has been JSON
	return data, nil
}

// badConfiguration stands for what the server answers with 400, and also with 500: the
// fault is the caller's, and to try again would not help.
func badConfiguration(err error) error {
	return request.BadRequest("the configuration cannot be applied: %v", err)
}
