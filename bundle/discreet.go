package bundle

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kuberules/kuberules/internal/kinds"
)

// hiddenValue is not base64, so that a cluster refuses a printed Secret and keeps the real one.
const hiddenValue = "<hidden>"

// discreet returns obj without the values of its confidential fields, or kubectl's copy of them.
func discreet(obj kinds.Object) *unstructured.Unstructured {
	u, _ := obj.Unstructured() // it came from JSON, and so has that form
	for _, name := range obj.Kind.Rules.Confidential {
		values, _ := u.Object[name].(map[string]any)
		for key := range values {
			values[key] = hiddenValue
		}
		unstructured.RemoveNestedField(u.Object, "metadata", "annotations", corev1.LastAppliedConfigAnnotation)
	}
	return u
}
