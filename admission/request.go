package admission

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/endpoints"
	"github.com/kuberules/kuberules/flowschema"
	"github.com/kuberules/kuberules/internal/options"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/statefulset"
	"github.com/kuberules/kuberules/validation"
)

// request holds private copies of a call's objects. They have the same type; old
// is nil for a create.
type request struct {
	op          operation
	object, old object
	unknown     []string
	opts        []Option
	settings    options.Set
}

func newRequest(op operation, obj, old runtime.Object, opts []Option) (req request, err error) {
	req = request{op: op, opts: opts, settings: options.Apply(opts)}
	if req.object, req.unknown, err = ownCopy(obj); err != nil {
		return req, err
	}
	if op != create {
		if req.old, _, err = ownCopy(old); err != nil {
			return req, badRequest("old object: %v", err)
		}
		if kind, oldKind := kindOf(req.object).Kind, kindOf(req.old).Kind; kind != oldKind {
			return req, badRequest("the object is of kind %s and the old one of kind %s", kind, oldKind)
		}
	}
	if _, ok := req.object.(*endpoints.Endpoints); ok && op == updateStatus {
		return req, badRequest("Endpoints have no status: use Update")
	}
	return req, req.placeInNamespace()
}

func (r *request) placeInNamespace() error {
	objects := []object{r.object, r.old}
	if r.old == nil {
		objects = objects[:1]
	}
	namespace := cmp.Or(r.settings.Namespace, r.object.GetNamespace(), objects[len(objects)-1].GetNamespace(), metav1.NamespaceDefault)
	for _, obj := range objects {
		if _, clusterScoped := obj.(*flowschema.FlowSchema); clusterScoped {
			obj.SetNamespace("")
			continue
		}
		if own := obj.GetNamespace(); own != "" && own != namespace {
			return badRequest("the request is for the namespace %q, and an object is in %q", namespace, own)
		}
		obj.SetNamespace(namespace)
	}
	return nil
}

func (r *request) validate() field.ErrorList {
	switch obj := r.object.(type) {
	case *endpoints.Endpoints:
		return validateAs(r, obj, validation.Endpoints, validation.EndpointsUpdate, nil)
	case *statefulset.StatefulSet:
		return validateAs(r, obj, validation.StatefulSet, validation.StatefulSetUpdate, validation.StatefulSetStatusUpdate)
	case *flowschema.FlowSchema:
		return validateAs(r, obj, validation.FlowSchema, validation.FlowSchemaUpdate, validation.FlowSchemaStatusUpdate)
	}
	return nil
}

func validateAs[T validation.Object](r *request, obj T,
	onCreate func(T, ...Option) field.ErrorList, onUpdate, onStatus func(T, T, ...Option) field.ErrorList,
) field.ErrorList {
	switch old, _ := r.old.(T); r.op {
	case update:
		return onUpdate(obj, old, r.opts...)
	case updateStatus:
		return onStatus(obj, old, r.opts...)
	}
	return onCreate(obj, r.opts...)
}

func (r *request) warnings(refused bool) []validation.Warning {
	warnings := r.ruleWarnings(r.opts)
	if refused {
		_, givenEarly := report.RepeatedOwner.Split()
		warnings = slices.DeleteFunc(warnings, func(w validation.Warning) bool {
			return w.Source == validation.SourceServer && w.Rule != givenEarly
		})
	}
	if _, rule := report.UnknownField.Split(); !slices.Contains(r.settings.Silenced, rule) {
		for _, path := range r.unknown {
			warnings = append(warnings, validation.Warning{
				Rule: rule, Source: validation.SourceServer, Field: path,
				Message: "there is no such field, and the server drops it: correct its spelling, or remove it",
			})
		}
	}
	return warnings
}

// ruleWarnings returns what package validation says of the request.
func (r *request) ruleWarnings(opts []Option) []validation.Warning {
	switch obj := r.object.(type) {
	case *endpoints.Endpoints:
		return warningsAs(r, obj, opts)
	case *statefulset.StatefulSet:
		return warningsAs(r, obj, opts)
	case *flowschema.FlowSchema:
		return warningsAs(r, obj, opts)
	}
	return nil
}

func warningsAs[T validation.Object](r *request, obj T, opts []Option) []validation.Warning {
	old, _ := r.old.(T)
	if r.op == updateStatus {
		return validation.StatusUpdateWarnings(obj, old, opts...)
	}
	return validation.UpdateWarnings(obj, old, opts...)
}
