package server

import (
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/statefulset"
)

// BodyKind returns the kind of the object that the request sends and gets back.
func (r *Request) BodyKind() schema.GroupVersionKind {
	if r.Subresource == Scale {
		return autoscalingv1.SchemeGroupVersion.WithKind("Scale")
	}
	return r.Kind
}

// GetScale answers a GET of the scale subresource.
func (s *Server) GetScale(store Store, r Request) (*unstructured.Unstructured, error) {
	return s.serve(store, r, func(w *write) (*unstructured.Unstructured, error) {
		if err := w.load(); err != nil {
			return nil, err
		}
		return w.scaleOf(w.old)
	})
}

func (w *write) scaleOf(obj *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	var set appsv1.StatefulSet
	if err := Into(obj, &set); err != nil {
		return nil, err
	}
	selector, err := metav1.LabelSelectorAsSelector(set.Spec.Selector)
	if err != nil {
		return nil, badRequest("the stored selector is invalid: %v", err)
	}
	return Unstructured(&autoscalingv1.Scale{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: set.Namespace, Name: set.Name, UID: set.UID,
			ResourceVersion: set.ResourceVersion, CreationTimestamp: set.CreationTimestamp,
		},
		Spec:   autoscalingv1.ScaleSpec{Replicas: ptr.Deref(set.Spec.Replicas, statefulset.DefaultReplicas)},
		Status: autoscalingv1.ScaleStatus{Replicas: set.Status.Replicas, Selector: selector.String()},
	}, w.BodyKind())
}

// scale updates the stored set to the replicas of a Scale, and returns its new Scale.
func (w *write) scale(body *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	var scale autoscalingv1.Scale
	if err := Into(body, &scale); err != nil {
		return nil, badRequest("the body is not a Scale: %v", err)
	}
	set := w.old.DeepCopy()
	set.SetResourceVersion(scale.ResourceVersion)
	if err := unstructured.SetNestedField(set.Object, int64(scale.Spec.Replicas), "spec", "replicas"); err != nil {
		return nil, err
	}
	stored, err := w.update(set)
	if err != nil {
		return nil, err
	}
	return w.scaleOf(stored)
}

// patchScale takes an apply for a merge patch, which sets the one field as a
// forced apply would.
func (w *write) patchScale() (*unstructured.Unstructured, error) {
	scale, err := w.scaleOf(w.old)
	if err != nil {
		return nil, err
	}
	if w.isApply() {
		w.PatchType = types.MergePatchType
		if w.Patch, err = yaml.ToJSON(w.Patch); err != nil {
			return nil, badRequest("the configuration is not YAML: %v", err)
		}
	}
	if scale, err = patch(scale, w.PatchType, w.Patch); err != nil {
		return nil, err
	}
	return w.scale(scale)
}
