package rules

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// StoreList turns an empty list of obj into none, which matters where JSON shows the difference.
func StoreList[T any](obj metav1.Object, list *[]T) {
	if len(*list) == 0 && !Gone(obj) {
		*list = nil
	}
}

// Gone reports whether an update to obj ends its deletion. Such an object is not stored,
// and comes back as it was sent.
func Gone(obj metav1.Object) bool {
	return obj.GetDeletionTimestamp() != nil && len(obj.GetFinalizers()) == 0
}
