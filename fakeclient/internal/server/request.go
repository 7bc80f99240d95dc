package server

import (
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kuberules/kuberules/flowschema"
)

// The subresources that are served.
const (
	Status = "status"
	Scale  = "scale"
)

const (
	kindEndpoints   = "Endpoints"
	kindStatefulSet = "StatefulSet"
	kindFlowSchema  = "FlowSchema"
)

// KindOf returns the kind of a resource, and whether it is one of the three.
func KindOf(resource schema.GroupVersionResource) (schema.GroupVersionKind, bool) {
	var kind string
	switch resource.GroupVersion().String() {
	case "v1":
		kind = kindEndpoints
	case "apps/v1":
		kind = kindStatefulSet
	case flowschema.V1, flowschema.V1beta3, flowschema.V1beta2, flowschema.V1beta1:
		kind = kindFlowSchema
	}
	gvk := resource.GroupVersion().WithKind(kind)
	return gvk, kind != "" && resourceOf(gvk) == resource
}

// Serves reports whether kind is one of the three.
func Serves(kind schema.GroupVersionKind) bool {
	_, ok := KindOf(resourceOf(kind))
	return ok
}

func resourceOf(kind schema.GroupVersionKind) schema.GroupVersionResource {
	plural, _ := meta.UnsafeGuessKindToResource(kind)
	return plural
}

// A Request is one write, less its verb.
type Request struct {
	Kind                         schema.GroupVersionKind
	Namespace, Name, Subresource string

	// Object is the body of a create or an update. The server may change it.
	Object *unstructured.Unstructured

	PatchType types.PatchType
	Patch     []byte

	// Options serve for every verb: those of a patch include the others.
	Options metav1.PatchOptions
}

// normalize refuses a request that a real client or server would not route.
func (r *Request) normalize() error {
	if r.Kind.Kind == kindFlowSchema {
		r.Namespace = ""
	} else if r.Namespace == "" {
		return badRequest("a request for %s needs a namespace", r.resource())
	}
	if !r.subresourceExists() {
		return apierrors.NewNotFound(r.resource(), r.Name+"/"+r.Subresource)
	}
	if errs := metavalidation.ValidatePatchOptions(&r.Options, r.PatchType); len(errs) > 0 {
		return apierrors.NewInvalid(schema.GroupKind{Group: metav1.GroupName, Kind: "Options"}, "", errs)
	}
	return nil
}

func (r *Request) subresourceExists() bool {
	switch r.Subresource {
	case Status:
		return r.Kind.Kind != kindEndpoints
	case Scale:
		return r.Kind.Kind == kindStatefulSet
	}
	return r.Subresource == ""
}

func (r *Request) resource() schema.GroupResource { return resourceOf(r.Kind).GroupResource() }

func (r *Request) isApply() bool { return r.PatchType == types.ApplyPatchType }

func (r *Request) isDryRun() bool { return len(r.Options.DryRun) > 0 }

func (r *Request) conflict(field, sent, stored string) error {
	return apierrors.NewConflict(r.resource(), r.Name,
		fmt.Errorf("the request has the %s %q and the stored object %q: get the object again", field, sent, stored))
}

func badRequest(format string, args ...any) error {
	return apierrors.NewBadRequest(fmt.Sprintf(format, args...))
}
