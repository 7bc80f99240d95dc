// Package namespace makes the decisions of the controllers that give a namespace its first
// objects, and that empty one that is deleted.
package namespace

import (
	"maps"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberules/kuberules/internal/server/controllers/internal/plan"
)

// The objects that each namespace gets.
const (
	AccountName = "default"
	RootCAName  = "kube-root-ca.crt"
)

// Account creates a namespace's default ServiceAccount. stored may be nil.
func Account(ns *corev1.Namespace, stored *corev1.ServiceAccount) (step plan.Step) {
	if stored == nil && ns.DeletionTimestamp == nil {
		step.Write(plan.Create, &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: ns.Name, Name: AccountName}}, "each namespace has one")
	}
	return step
}

// RootCA keeps the ConfigMap with the cluster's certificate. stored may be nil.
func RootCA(ns *corev1.Namespace, stored *corev1.ConfigMap, certificate string) (step plan.Step) {
	const descriptionKey = "kubernetes.io/description"
	verb, data := plan.Create, map[string]string{"ca.crt": certificate}
	next := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: ns.Name, Name: RootCAName}}
	if stored != nil {
		verb, next = plan.Update, stored.DeepCopy()
	}
	if ns.DeletionTimestamp == nil && (!maps.Equal(next.Data, data) || next.Annotations[descriptionKey] == "") {
		next.Data = data
		metav1.SetMetaDataAnnotation(&next.ObjectMeta, descriptionKey, "The certificate authority of the cluster's API server.")
		step.Write(verb, next, "each namespace has the cluster's certificate")
	}
	return step
}
