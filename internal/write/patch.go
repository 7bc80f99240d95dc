package write

import (
	"encoding/json"
	"errors"
	"fmt"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/apimachinery/pkg/util/validation/field"
	kjson "sigs.k8s.io/json"

	"github.com/kuberules/kuberules/internal/decode"
	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/owners"
	"github.com/kuberules/kuberules/internal/request"
)

// replaced returns the object that a create or an update sends.
func (w *Write) replaced() (kinds.Object, error) {
	obj, err := request.Copy(w.Object, &w.Options)
	switch {
	case err != nil:
		return obj, err
	case w.creates():
		w.address(obj)
	case obj.Kind != w.kind:
		return obj, nil // which package request refuses
	}
	return obj, w.track(obj)
}

// patched returns what one of the three patches makes of the live object.
func (w *Write) patched() (kinds.Object, error) {
	live, err := w.old.Unstructured()
	if err != nil {
		return kinds.Object{}, request.BadRequest("the live object is not JSON: %v", err)
	}
	data, err := w.patch(w.resource(), live)
	if err != nil {
		return kinds.Object{}, err
	}
	obj, err := w.decode(data)
	if err != nil {
		return obj, w.undecodable(err)
	}
	if stated := kinds.TypeMeta(obj.Typed).GroupVersionKind(); stated != w.version {
		return obj, request.BadRequest("the patch changes the apiVersion to %q: leave it as it is", stated.GroupVersion())
	}
	w.ignored = append(w.ignored, w.old.Unknown...)
	return obj, w.track(obj)
}

// track gives obj its defaults, which its sender comes to own too, and notes the new owners.
func (w *Write) track(obj kinds.Object) error {
	w.kind.Rules.Default(&w.Options.Features, obj.Typed)
	sent, err := w.split(obj)
	if err != nil {
		return err
	}
	if key := w.kind.Rules.Counter; key != "" && obj.Typed.GetAnnotations()[key] == "" {
		// The server reads a counter that is left out as 0, so the sender has changed it.
		_ = unstructured.SetNestedField(sent.Content, "0", "metadata", "annotations", key) // both holders are maps
	}
	if w.creates() {
		w.entries = w.resource().Create(sent, w.Manager)
		return nil
	}
	live, err := w.split(w.old)
	if err == nil {
		w.entries = w.resource().Update(live, sent, w.Manager)
	}
	return err
}

// patch returns the JSON of live once it is patched. It changes live.
func (w *Write) patch(resource *owners.Resource, live *unstructured.Unstructured) (patched []byte, err error) {
	defer func() {
		// The libraries panic on some patches, such as one with a map for a merge key.
		if recover() != nil {
			err = w.malformed(errors.New("it has a null, a list or a map where none can be"))
		}
	}()
	live.SetGroupVersionKind(resource.Kind)
	document, _ := json.Marshal(live.Object) // the converter makes only JSON values
	if w.Type == types.JSONPatchType {
		return w.jsonPatch(document)
	}
	var changes map[string]any
	if err := w.parse(w.Patch, &changes); err != nil {
		return nil, w.malformed(err)
	}
	if w.Type == types.MergePatchType {
		patched, err = jsonpatch.MergePatch(document, w.Patch)
	} else {
		patched, err = strategicPatch(resource, live, changes)
	}
	if err != nil {
		return nil, w.malformed(err)
	}
	return patched, nil
}

func strategicPatch(resource *owners.Resource, live *unstructured.Unstructured, changes map[string]any) ([]byte, error) {
	name := resource.Types[live.GetAPIVersion()]
	content, err := strategicpatch.StrategicMergeMapPatchUsingLookupPatchMeta(live.Object, changes, resource.Schema.Strategies(name))
	if err != nil {
		return nil, err
	}
	patched := unstructured.Unstructured{Object: content}
	patched.SetGroupVersionKind(resource.Kind) // which this patch alone cannot change
	return json.Marshal(patched.Object)
}

// parse decodes JSON as the server does, and notes the fields that are repeated or unknown.
func (w *Write) parse(data []byte, into any) error {
	problems, err := kjson.UnmarshalStrict(data, into)
	w.ignored = append(w.ignored, decode.Paths(problems)...)
	return err
}

// decode reads the outcome of a patch or an apply.
func (w *Write) decode(data []byte) (kinds.Object, error) {
	opts := w.Options
	opts.AllKinds = true
	obj, err := decode.Implied(data, metav1.TypeMeta{APIVersion: w.version.GroupVersion().String(), Kind: w.kind.Kind}, &opts)
	switch {
	case err != nil:
		return obj, err
	case obj.Kind != w.kind:
		return obj, fmt.Errorf("the result is no %s of %s: leave apiVersion and kind as they are", w.kind.Kind, w.version.GroupVersion())
	}
	return obj, nil
}

// undecodable is the error for a patch whose result is not an object of its kind.
func (w *Write) undecodable(cause error) error {
	fault := field.Invalid(field.NewPath("patch"), field.OmitValueType{}, cause.Error())
	return w.invalid(w.kind.GroupKind(), w.old.Typed.GetName(), field.ErrorList{fault})
}

func (w *Write) malformed(cause error) error {
	return apierrors.NewBadRequest(w.explain("the patch is malformed", cause))
}

// explain adds the words of a library, which may quote the patch or the object, unless the kind has secrets.
func (w *Write) explain(message string, cause error) string {
	if len(w.kind.Rules.Confidential) > 0 {
		return message
	}
	return fmt.Sprintf("%s: %.300s", message, cause)
}
