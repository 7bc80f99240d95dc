package rules

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// NilIfEmpty turns an empty list of obj into none, which matters where JSON shows the difference.
func NilIfEmpty[T any](obj metav1.Object, list *[]T) {
	if len(*list) == 0 && !EndsDeletion(obj) {
		*list = nil
	}
}

// EndsDeletion reports whether an update to obj ends its deletion. Such an object is not stored,
// and comes back as it was sent.
func EndsDeletion(obj metav1.Object) bool {
	return obj.GetDeletionTimestamp() != nil && len(obj.GetFinalizers()) == 0
}
