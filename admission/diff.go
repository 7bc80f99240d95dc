package admission

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/endpoints"
	"github.com/kuberules/kuberules/flowschema"
	"github.com/kuberules/kuberules/internal/changes"
	"github.com/kuberules/kuberules/internal/kind"
	"github.com/kuberules/kuberules/internal/prepare"
	"github.com/kuberules/kuberules/internal/quantity"
	"github.com/kuberules/kuberules/statefulset"
)

// Changes is what replacing a live object would do.
type Changes struct {
	// Fields are the differences, in the order of the object's fields.
	Fields []Change
	// Effect is the gravest consequence of any of them.
	Effect Effect
}

// Change is one difference between a live object and a desired one.
type Change struct {
	// Path has the indexes of the desired object, or of the live one for an element
	// that goes away.
	Path string
	// Old and New are JSON, or empty for what is absent.
	Old, New string
}

// String returns text such as `spec.replicas: 1 -> 3`.
func (c Change) String() string { return changes.Change(c).String() }

// Effect classes a set of changes.
type Effect string

const (
	// NoChange means that there is nothing to write.
	NoChange Effect = "none"
	// InPlace means an update that replaces no pod, though scaling may add or
	// remove some. A new template counts as this if OnDelete or the partition holds
	// it back from every pod.
	InPlace Effect = "in place"
	// RollsPods means an update after which the controller replaces running pods.
	RollsPods Effect = "rolls the pods"
	// NeedsRecreation means that the server would refuse the update, because a
	// field differs that cannot change.
	NeedsRecreation Effect = "needs recreation"
)

// Diff returns what replacing live with desired would change. It is blind to the
// server's defaults, the status, metadata that the server or kubectl sets, the
// spelling of quantities, and the order and grouping of an Endpoints' subsets. So
// an operator that writes only when Effect is not [NoChange] settles.
//
// As in [Update], a label, annotation or finalizer that only live has would be
// removed: copy those that belong to others into desired first. The error is Invalid
// if the server would refuse desired for any reason but [NeedsRecreation].
func Diff[T runtime.Object](desired, live T, opts ...Option) (Changes, error) {
	req, err := newRequest(update, desired, live, opts)
	if err != nil {
		return Changes{}, err
	}
	req.ignoreServerMetadata()

	effect, check := InPlace, req
	if req.needsRecreation() {
		effect, check.op = NeedsRecreation, create
	}
	if errs := check.validate(); len(errs) > 0 {
		return Changes{}, invalid(req.object, errs)
	}

	req.store()
	fields := kind.Map(req.differences(), func(c changes.Change) Change { return Change(c) })
	switch {
	case len(fields) == 0:
		effect = NoChange
	case effect == InPlace && req.rollsPods():
		effect = RollsPods
	}
	return Changes{Fields: fields, Effect: effect}, nil
}

// ignoreServerMetadata clears what a desired object has from being read from a
// cluster, and an update could not change.
func (r *request) ignoreServerMetadata() {
	if r.object.GetName() == "" && r.object.GetGenerateName() != "" {
		r.object.SetName(r.old.GetName())
	}
	r.object.SetUID("")
	r.object.SetDeletionTimestamp(nil)
	r.object.SetDeletionGracePeriodSeconds(nil)
}

func (r *request) needsRecreation() bool {
	set, ok := r.object.(*statefulset.StatefulSet)
	return r.object.GetName() != r.old.GetName() ||
		(ok && len(prepare.ImmutableChanges(&r.old.(*statefulset.StatefulSet).Spec, &set.Spec)) > 0)
}

func (r *request) rollsPods() bool {
	set, ok := r.object.(*statefulset.StatefulSet)
	if !ok {
		return false
	}
	live := r.old.(*statefulset.StatefulSet)
	// Pods that scaling adds are new, not replaced.
	existing := min(*set.Spec.Replicas, *live.Spec.Replicas)
	if !quantity.DeepEqual(&set.Spec.Template, &live.Spec.Template) {
		return heldBack(&set.Spec) < existing
	}
	// An earlier template may be waiting for the partition to fall, or for OnDelete to go.
	status := live.Status
	waiting := status.UpdateRevision != status.CurrentRevision && status.UpdatedReplicas < status.Replicas
	return waiting && heldBack(&set.Spec) < min(existing, heldBack(&live.Spec))
}

// heldBack returns how many of the lowest pods the controller does not update.
func heldBack(spec *statefulset.Spec) int32 {
	if spec.UpdateStrategy.Type == statefulset.OnDelete {
		return math.MaxInt32
	}
	return ptr.Deref(ptr.Deref(spec.UpdateStrategy.RollingUpdate, statefulset.RollingUpdateStrategy{}).Partition, 0)
}

func (r *request) differences() []changes.Change {
	differ := changes.Differ{Key: subsetKey}
	changes.Compare(&differ, field.NewPath("metadata"), clientMetadata(r.old), clientMetadata(r.object))
	switch obj := r.object.(type) {
	case *endpoints.Endpoints:
		if live := r.old.(*endpoints.Endpoints); !endpoints.Equal(live.Subsets, obj.Subsets) {
			changes.Compare(&differ, field.NewPath("subsets"), live.Subsets, obj.Subsets)
		}
	case *statefulset.StatefulSet:
		changes.Compare(&differ, field.NewPath("spec"), r.old.(*statefulset.StatefulSet).Spec, obj.Spec)
	case *flowschema.FlowSchema:
		changes.Compare(&differ, field.NewPath("spec"), r.old.(*flowschema.FlowSchema).Spec, obj.Spec)
	}
	return differ.Changes
}

// clientMetadata returns the part of an object's metadata that its author decides.
func clientMetadata(obj object) metav1.ObjectMeta {
	labels, annotations := maps.Clone(obj.GetLabels()), maps.Clone(obj.GetAnnotations())
	delete(labels, "endpoints.kubernetes.io/managed-by")
	delete(annotations, corev1.LastAppliedConfigAnnotation)
	delete(annotations, corev1.EndpointsLastChangeTriggerTime)
	delete(annotations, corev1.EndpointsOverCapacity)
	return metav1.ObjectMeta{
		Name: obj.GetName(), Labels: labels, Annotations: annotations,
		OwnerReferences: obj.GetOwnerReferences(), Finalizers: obj.GetFinalizers(),
	}
}

// subsetKey identifies the parts of an Endpoints object, whose order means nothing.
func subsetKey(element any) (string, bool) {
	switch element := element.(type) {
	case endpoints.Address:
		return element.IP, true
	case endpoints.Port:
		return element.Name, true
	case endpoints.Subset:
		ports := kind.Map(element.Ports, func(p endpoints.Port) string { return fmt.Sprint(p.Name, p.Port, p.Protocol) })
		slices.Sort(ports)
		return strings.Join(ports, ","), true
	}
	return "", false
}
