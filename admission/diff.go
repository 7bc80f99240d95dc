package admission

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/endpoints"
	"github.com/kuberules/kuberules/flowschema"
	"github.com/kuberules/kuberules/internal/changes"
	"github.com/kuberules/kuberules/internal/kind"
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

// Diff returns what replacing live with desired would change. It is blind to the
// server's defaults, the status, metadata that the server or kubectl sets, the
// spelling of quantities, and the order of an Endpoints' subsets, addresses and
// ports; regrouping them is no change either, unless a target changes too. So an
// operator that writes only when Effect is not [NoChange] settles.
//
// A write that is due anyway also stores 1073741824 in place of 1Gi. In a pod
// template that makes a new revision, so Effect is then [RollsPods], though no
// field of the template is listed.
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

func (r *request) differences() []changes.Change {
	differ := changes.Differ{Keys: subsetKeys}
	desired := clientMetadata(r.object)
	changes.Compare(&differ, field.NewPath("metadata"), withoutBookkeeping(clientMetadata(r.old), desired), desired)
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
	return metav1.ObjectMeta{
		Name: obj.GetName(), Labels: obj.GetLabels(), Annotations: obj.GetAnnotations(),
		OwnerReferences: obj.GetOwnerReferences(), Finalizers: obj.GetFinalizers(),
	}
}

// withoutBookkeeping removes from live, in place, what kubectl and the controllers
// put there, unless desired has an opinion on it.
func withoutBookkeeping(live, desired metav1.ObjectMeta) metav1.ObjectMeta {
	remove := func(from, wanted map[string]string, keys ...string) {
		for _, key := range keys {
			if _, ok := wanted[key]; !ok {
				delete(from, key)
			}
		}
	}
	remove(live.Labels, desired.Labels, "endpoints.kubernetes.io/managed-by")
	remove(live.Annotations, desired.Annotations,
		corev1.LastAppliedConfigAnnotation, corev1.EndpointsLastChangeTriggerTime, corev1.EndpointsOverCapacity)
	return live
}

// subsetKeys identifies the parts of an Endpoints object, whose order means nothing.
func subsetKeys(element any) []string {
	asSet := func(members []string) string { return strings.Join(slices.Sorted(slices.Values(members)), ",") }
	switch element := element.(type) {
	case endpoints.Address:
		return []string{element.IP}
	case endpoints.Port:
		return []string{element.Name}
	case endpoints.Subset:
		ports := asSet(kind.Map(element.Ports, func(p endpoints.Port) string { return fmt.Sprint(p.Name, p.Port, p.Protocol) }))
		ips := asSet(kind.Map(slices.Concat(element.Addresses, element.NotReadyAddresses), func(a endpoints.Address) string { return a.IP }))
		return []string{ports + " " + ips, ports, ips}
	}
	return nil
}
