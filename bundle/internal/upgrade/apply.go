package upgrade

import (
	"errors"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/options"
	"github.com/kuberules/kuberules/internal/request/patching"
)

const defaultManager = "kubectl"

// byApply answers as for a server-side apply. It forces conflicts, unless the manager nonForcing has applied the old object.
func (u *Update) byApply(nonForcing string) (Result, error) {
	live, err := u.live(applyNew)
	if err != nil {
		return Result{}, err
	}
	appliers := appliersOf(live)
	if len(appliers) == 0 {
		return u.byReplacing(live) // an apply would remove nothing that the new file drops
	}
	write := applyOf(u.next, appliers[0], u.after)
	if write.Live = live; slices.Contains(appliers, nonForcing) {
		write.Manager, write.Options.Write.Force = nonForcing, false
	}
	result, err := u.send(write, live)
	if errs := conflicts(err); errs != nil {
		return Result{Errors: errs}, nil
	} else if err != nil {
		return u.byReplacing(live) // the fault is one of [Manifest.Faults], or an unknown field
	}
	if len(result.Frozen) == 0 {
		explainLeftovers(result.Errors, u.next, live)
	}
	return result, nil
}

func applyOf(config *unstructured.Unstructured, manager string, opts options.Set) *patching.Write {
	text, _ := config.MarshalJSON() // it has been JSON
	opts.Write.Force = true
	return &patching.Write{Type: types.ApplyPatchType, Patch: text, Manager: manager, Options: opts}
}

// appliersOf returns the managers that have applied live.
func appliersOf(live metav1.Object) (managers []string) {
	for _, e := range live.GetManagedFields() {
		if e.Operation == metav1.ManagedFieldsOperationApply && e.Subresource == "" && e.Manager != "" {
			managers = append(managers, e.Manager)
		}
	}
	return managers
}

// conflicts returns an error for each field of a Conflict, or nil for any other err.
func conflicts(err error) (errs field.ErrorList) {
	status := new(apierrors.StatusError)
	if !apierrors.IsConflict(err) || !errors.As(err, &status) || status.ErrStatus.Details == nil {
		return nil
	}
	for _, cause := range status.ErrStatus.Details.Causes {
		errs = append(errs, &field.Error{
			Type: field.ErrorTypeForbidden, Field: strings.TrimPrefix(cause.Field, "."), BadValue: field.OmitValueType{},
			Detail: cause.Message + ": leave the field to that manager, or take it back with --force-conflicts",
		})
	}
	return errs
}

// explainLeftovers says so where the field that must go is one that only the cluster's object has.
func explainLeftovers(errs field.ErrorList, next, live *unstructured.Unstructured) {
	for _, err := range errs {
		has := func(obj *unstructured.Unstructured) bool {
			value, _, _ := unstructured.NestedFieldNoCopy(obj.Object, strings.Split(err.Field, ".")...)
			return value != nil
		}
		if has(live) && !has(next) {
			err.Detail += "; the field is a default of the old object, which a server-side apply keeps: first set it to null with a merge patch"
		}
	}
}
