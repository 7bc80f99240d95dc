package patching

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/codec/decode"
)

const (
	// maxOperations and maxCopied are the server's limits for one JSON patch.
	maxOperations = 10_000
	maxCopied     = decode.MaxRequest
	// maxMeasured is our own. To measure a copy takes a pass over the object, and this
	// bounds the bytes of all those passes.
	maxMeasured = 16 << 20
)

func (w *Write) jsonPatch(document []byte) ([]byte, error) {
	operations, err := jsonpatch.DecodePatch(w.Patch)
	if err != nil {
		return nil, w.malformed(err)
	}
	if len(operations) > maxOperations {
		return nil, apierrors.NewRequestEntityTooLargeError(fmt.Sprintf("the JSON patch has %d operations, and the server takes %d", len(operations), maxOperations))
	}
	if document, err = ApplyJSONPatch(operations, document); errors.Is(err, errMisplacedValue) {
		return nil, w.malformed(err)
	} else if err != nil {
		return nil, &apierrors.StatusError{ErrStatus: metav1.Status{
			Status: metav1.StatusFailure, Code: http.StatusUnprocessableEntity, Reason: metav1.StatusReasonInvalid,
			Message: w.explain("the JSON patch does not fit the object", err), Details: new(metav1.StatusDetails),
		}}
	}
	return document, nil
}

// ApplyJSONPatch stops before each copy to measure it. The library's own limit is a global
// variable, which is not ours to set.
func ApplyJSONPatch(operations jsonpatch.Patch, document []byte) (_ []byte, err error) {
	defer onPanic(func() { err = errMisplacedValue })
	var done, copied, measured int
	for i, operation := range operations {
		if operation.Kind() != "copy" {
			continue
		}
		if document, err = operations[done:i].Apply(document); err != nil {
			return nil, err
		}
		done, copied, measured = i, copied+sizeOfCopy(operation, document), measured+len(document)
		switch {
		case copied > maxCopied:
			return nil, fmt.Errorf("its copies come to over %d bytes", maxCopied)
		case measured > maxMeasured:
			return nil, fmt.Errorf("its copies times the object's size come to over %d bytes: split it", maxMeasured)
		}
	}
	return operations[done:].Apply(document)
}

// sizeOfCopy copies the same value to a key of its own. It returns 0 for a copy that fails.
func sizeOfCopy(operation jsonpatch.Operation, document []byte) int {
	from, _ := operation.From()
	source, _ := json.Marshal("/object" + from)
	holder := fmt.Appendf(nil, `{"object":%s}`, document)
	probe := jsonpatch.Patch{{"op": operation["op"], "from": ptr.To(json.RawMessage(source)), "path": ptr.To(json.RawMessage(`"/copy"`))}}
	grown, _ := probe.Apply(holder)
	return max(len(grown)-len(holder)-len(`,"copy":`), 0)
}
