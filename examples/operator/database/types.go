// Package database is a small operator. It keeps a StatefulSet and a headless Service
// for each [Database], and does two things that a StatefulSet alone cannot: it gets past
// a bad image once that is corrected, and it grows the claims.
package database

import (
	"errors"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kuberules/kuberules/statefulset"
)

// Database is the custom resource of crd.yaml.
type Database struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   Spec   `json:"spec"`
	Status Status `json:"status,omitempty"`
}

// Spec is what the user wants. Storage is each replica's, and can only grow.
type Spec struct {
	Image    string            `json:"image"`
	Replicas int32             `json:"replicas"`
	Storage  resource.Quantity `json:"storage"`
}

// Status says how far the rollout has come.
type Status struct {
	Stage   statefulset.Stage `json:"stage,omitempty"`
	Message string            `json:"message,omitempty"`
}

// List is a list of [Database].
type List struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Database `json:"items"`
}

// AddToScheme registers the kinds that the operator deals in.
func AddToScheme(scheme *runtime.Scheme) error {
	version := schema.GroupVersion{Group: "example.com", Version: "v1"}
	scheme.AddKnownTypes(version, &Database{})
	scheme.AddKnownTypeWithName(version.WithKind("DatabaseList"), &List{})
	metav1.AddToGroupVersion(scheme, version)
	return errors.Join(corev1.AddToScheme(scheme), appsv1.AddToScheme(scheme))
}

// DeepCopyObject implements [runtime.Object].
func (d *Database) DeepCopyObject() runtime.Object {
	out := *d
	out.ObjectMeta, out.Spec.Storage = *d.ObjectMeta.DeepCopy(), d.Spec.Storage.DeepCopy() //nolint:staticcheck // d.DeepCopy would read as a copy of d
	return &out
}

// DeepCopyObject implements [runtime.Object].
func (l *List) DeepCopyObject() runtime.Object {
	out := List{TypeMeta: l.TypeMeta, ListMeta: *l.ListMeta.DeepCopy()} //nolint:staticcheck // as above
	for i := range l.Items {
		out.Items = append(out.Items, *l.Items[i].DeepCopyObject().(*Database))
	}
	return &out
}
