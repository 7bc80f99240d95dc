package simulator

import (
	"context"
	"reflect"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Object is typed or, unless [NeedsType] says otherwise, unstructured.
type Object interface {
	metav1.Object
	runtime.Object
}

// Kind is the kind of an [Object], which does not always say so itself.
type Kind = schema.GroupVersionKind

// Client is a fake. Its writes may change their argument, and return the stored object.
type Client interface {
	// Kinds returns all that the fake can hold, in any order.
	Kinds() []Kind
	List(ctx context.Context, kind Kind) ([]Object, error)
	Get(ctx context.Context, kind Kind, namespace, name string) (Object, error)

	Create(ctx context.Context, kind Kind, obj Object) (Object, error)
	Update(ctx context.Context, kind Kind, obj Object) (Object, error)
	UpdateStatus(ctx context.Context, kind Kind, obj Object) (Object, error)
	Delete(ctx context.Context, kind Kind, obj Object, opts metav1.DeleteOptions) error
	// Overwrite is an update by the server itself, to which no rule applies.
	Overwrite(ctx context.Context, kind Kind, obj Object) (Object, error)
}

// The kinds that the controllers look into.
var (
	setKind       = appsv1.SchemeGroupVersion.WithKind("StatefulSet")
	revisionKind  = appsv1.SchemeGroupVersion.WithKind("ControllerRevision")
	podKind       = corev1.SchemeGroupVersion.WithKind("Pod")
	claimKind     = corev1.SchemeGroupVersion.WithKind("PersistentVolumeClaim")
	serviceKind   = corev1.SchemeGroupVersion.WithKind("Service")
	endpointsKind = corev1.SchemeGroupVersion.WithKind("Endpoints")
)

// NeedsType reports whether objects of a kind must be of k8s.io/api's type.
func NeedsType(kind Kind) bool {
	return slices.Contains([]Kind{setKind, revisionKind, podKind, claimKind, serviceKind, endpointsKind}, kind)
}

// ListOf returns the kind of a list of objects.
func ListOf(kind Kind) Kind { return kind.GroupVersion().WithKind(kind.Kind + "List") }

// KindsIn returns the kinds of a scheme that can be stored and listed. Those include
// the ones that controller-runtime's fake adds for unstructured objects.
func KindsIn(scheme *runtime.Scheme) (kinds []Kind) {
	for kind, t := range scheme.AllKnownTypes() {
		pointer := reflect.PointerTo(t)
		if kind.Version != runtime.APIVersionInternal && pointer.Implements(reflect.TypeFor[Object]()) &&
			(scheme.Recognizes(ListOf(kind)) || pointer.Implements(reflect.TypeFor[runtime.Unstructured]())) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}
