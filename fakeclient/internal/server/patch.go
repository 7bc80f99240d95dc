package server

import (
	"fmt"
	"net/http"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/client-go/kubernetes/scheme"
)

// patched returns what the request makes of the stored object, before admission.
func (w *write) patched() (*unstructured.Unstructured, error) {
	if w.isApply() {
		return w.apply()
	}
	return patch(w.old, w.PatchType, w.Patch)
}

// patch returns a patched copy of obj.
func patch(obj *unstructured.Unstructured, patchType types.PatchType, data []byte) (*unstructured.Unstructured, error) {
	document, err := json.Marshal(obj)
	if err != nil {
		return nil, err
	}
	switch patchType {
	case types.JSONPatchType:
		var operations jsonpatch.Patch
		if operations, err = jsonpatch.DecodePatch(data); err != nil {
			break
		}
		if document, err = operations.Apply(document); err != nil {
			return nil, failure(http.StatusUnprocessableEntity, metav1.StatusReasonInvalid, "the patch does not fit the object: %v", err)
		}
	case types.MergePatchType:
		document, err = jsonpatch.MergePatch(document, data)
	case types.StrategicMergePatchType:
		var tagged any // its struct tags say how lists merge
		if tagged, err = scheme.Scheme.New(obj.GroupVersionKind()); err != nil {
			return nil, err
		}
		document, err = strategicpatch.StrategicMergePatch(document, data, tagged)
	default:
		return nil, failure(http.StatusUnsupportedMediaType, metav1.StatusReasonUnsupportedMediaType, "%q is not a known type of patch", patchType)
	}
	if err != nil {
		return nil, badRequest("the patch is malformed: %v", err)
	}
	result := new(unstructured.Unstructured)
	if err := json.Unmarshal(document, &result.Object); err != nil {
		return nil, badRequest("the patch leaves no object: %v", err)
	}
	return result, nil
}

func failure(code int32, reason metav1.StatusReason, format string, args ...any) error {
	return &apierrors.StatusError{ErrStatus: metav1.Status{
		Status: metav1.StatusFailure, Code: code, Reason: reason, Message: fmt.Sprintf(format, args...),
	}}
}
