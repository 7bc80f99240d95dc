package patching

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/apimachinery/pkg/util/validation/field"
	kjson "sigs.k8s.io/json"

	"github.com/kuberules/kuberules/internal/codec/decode"
	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/release/mergeschema"
	"github.com/kuberules/kuberules/internal/request"
)

// replaced returns the object that a create or an update sends.
func (w *Write) replaced() (obj kinds.Object, err error) {
	if obj = w.Sent; obj.Kind == nil {
		obj, err = request.Copy(w.Object, &w.Options)
	}
	switch {
	case err != nil:
		return obj, err
	case w.creates():
		w.setKind(obj)
	case obj.Kind != w.kind:
		return obj, nil // which package request refuses
	}
	return obj, w.track(obj)
}

// patched returns what one of the three patches makes of the live object.
func (w *Write) patched() (kinds.Object, error) {
	if w.Type == types.StrategicMergePatchType && w.kind.Is(kinds.Custom) {
		return kinds.Object{}, &apierrors.StatusError{ErrStatus: metav1.Status{
			Status: metav1.StatusFailure, Code: http.StatusUnsupportedMediaType, Reason: metav1.StatusReasonUnsupportedMediaType,
			Message: "a custom resource takes no strategic merge patch: send a merge patch, a JSON patch or an apply",
		}}
	}
	inVersion := w.old.ShallowCopy()
	inVersion.Typed.GetObjectKind().SetGroupVersionKind(w.version)
	live, err := inVersion.EncodeJSON()
	if err != nil {
		return kinds.Object{}, request.BadRequest("the live object is not JSON: %v", err)
	}
	data, err := w.patch(w.version, w.kind.GroupVersionKind, live)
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

// patch returns the JSON of live once it is patched. live is of the kind sent, which has the fields of model.
func (w *Write) patch(sent, model schema.GroupVersionKind, live []byte) (patched []byte, err error) {
	if w.Type == types.JSONPatchType {
		return w.jsonPatch(live)
	}
	defer onPanic(func() { err = w.malformed(errMisplacedValue) })
	var changes map[string]any
	if err := w.parse(w.Patch, &changes); err != nil {
		return nil, w.malformed(err)
	}
	if w.Type == types.MergePatchType {
		patched, err = jsonpatch.MergePatch(live, w.Patch)
	} else {
		patched, err = strategicPatch(sent, w.schema().Strategies(mergeschema.TypeName(model)), live, changes)
	}
	if err != nil && !apierrors.IsRequestEntityTooLargeError(err) {
		return nil, w.malformed(err)
	}
	return patched, err
}

// errMisplacedValue is for a patch on which a library panics, such as one with a map for a merge key.
var errMisplacedValue = errors.New("it has a null, a list or a map where none can be")

// onPanic must be deferred. It ends a panic, and then calls handle.
func onPanic(handle func()) {
	if recover() != nil {
		handle()
	}
}

func strategicPatch(kind schema.GroupVersionKind, strategies strategicpatch.LookupPatchMeta, live []byte, changes map[string]any) ([]byte, error) {
	var content map[string]any
	if err := kjson.UnmarshalCaseSensitivePreserveInts(live, &content); err != nil {
		return nil, err
	}
	if err := checkStrategicLimits(strategies, content, changes); err != nil {
		return nil, err
	}
	content, err := strategicpatch.StrategicMergeMapPatchUsingLookupPatchMeta(content, changes, strategies)
	if err != nil {
		return nil, err
	}
	patched := unstructured.Unstructured{Object: content}
	patched.SetGroupVersionKind(kind) // which this patch alone cannot change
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
