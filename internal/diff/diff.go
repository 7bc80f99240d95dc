// Package diff works out what replacing a live object would change.
package diff

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/changes"
	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// Result is what an update would do.
type Result struct {
	Fields []changes.Change
	// Frozen are the paths that differ and cannot change.
	Frozen []string
	rules.Consequences
}

// Of runs an update. The error is Invalid if the server would refuse the object for
// any reason but Frozen.
func Of(r *request.Request) (Result, error) {
	ignoreServerMetadata(r)
	creation := request.Request{Op: request.Create, Object: r.Object.DeepCopy(), Options: r.Options}
	kind, desired, live := &r.Object.Kind.Rules, r.Object.Typed, r.Old.Typed
	meta.Inherit(&meta.Of(desired).Annotations, live.GetAnnotations(), corev1.LastAppliedConfigAnnotation)
	kind.Inherit(desired, live)

	errs := r.Validate()
	result := Result{Frozen: r.Collector().Frozen}
	if desired.GetName() != live.GetName() {
		result.Frozen = append(result.Frozen, "metadata.name")
	}
	if len(result.Frozen) > 0 {
		errs = creation.Validate()
	}
	if len(errs) > 0 {
		return Result{}, request.Invalid(r.Object, errs)
	}

	r.Store()
	result.Fields = Fields(r)
	result.Consequences = kind.Consequences(r.Collector(), desired, live)
	return result, nil
}

// ignoreServerMetadata clears what a desired object has from being read from a
// cluster, and an update could not change.
func ignoreServerMetadata(r *request.Request) {
	desired := meta.Of(r.Object.Typed)
	if desired.Name == "" && desired.GenerateName != "" {
		desired.Name = r.Old.Typed.GetName()
	}
	desired.UID, desired.DeletionTimestamp, desired.DeletionGracePeriodSeconds = "", nil, nil
}

// Fields lists where the request's object differs from its old one, in what an author decides.
func Fields(r *request.Request) []changes.Change {
	var differ changes.Differ
	obj, old := r.Object, r.Old
	changes.Compare(&differ, field.NewPath("metadata"), clientMetadata(old.Typed), clientMetadata(obj.Typed))
	if compare := obj.Kind.Rules.Compare; compare != nil {
		compare(&differ, obj.Typed, old.Typed)
	} else {
		differ.CompareContent(old.Typed, obj.Typed)
	}
	differ.CompareNewer("spec", old.Newer, obj.Newer)
	return differ.Changes
}

func clientMetadata(obj metav1.Object) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Name: obj.GetName(), Labels: obj.GetLabels(), Annotations: obj.GetAnnotations(),
		OwnerReferences: obj.GetOwnerReferences(), Finalizers: obj.GetFinalizers(),
	}
}
