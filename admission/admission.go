package admission

import (
	"cmp"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/kind"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/validation"
)

// Result is the server's answer.
type Result[T runtime.Object] struct {
	// Object is what the server would store, or nil if it would refuse.
	Object T
	// Errors are the causes of an Invalid error, in a fixed order.
	Errors field.ErrorList
	// Warnings come in a fixed order. Like the server, a refusal leaves out those
	// of [validation.SourceServer], except for unknown fields and repeated owners.
	Warnings []validation.Warning
}

// Create answers a request to create obj. Like a dry run, it overlooks a
// resourceVersion, so that an object read from a cluster can be checked.
func Create[T runtime.Object](obj T, opts ...Option) (Result[T], error) {
	return admit[T](create, obj, nil, opts)
}

// Update answers a request to replace old with obj. The status of old is kept.
// Neither need be defaulted.
func Update[T runtime.Object](obj, old T, opts ...Option) (Result[T], error) {
	return admit[T](update, obj, old, opts)
}

// UpdateStatus answers a request to the status subresource of old. The spec of old
// is kept. Endpoints have no status, and are a bad request.
func UpdateStatus[T runtime.Object](obj, old T, opts ...Option) (Result[T], error) {
	return admit[T](updateStatus, obj, old, opts)
}

type operation int

const (
	create operation = iota
	update
	updateStatus
)

func admit[T runtime.Object](op operation, obj, old runtime.Object, opts []Option) (Result[T], error) {
	req, err := newRequest(op, obj, old, opts)
	if err != nil {
		return Result[T]{}, err
	}
	if op != create && req.object.GetName() != req.old.GetName() {
		return Result[T]{}, badRequest("the object is called %q and the old one %q: an update keeps the name", req.object.GetName(), req.old.GetName())
	}

	var result Result[T]
	result.Errors = req.validate()
	result.Warnings = req.warnings(len(result.Errors) > 0)
	if len(result.Errors) > 0 {
		return result, invalid(req.object, result.Errors)
	}
	req.store()
	stored, err := sameTypeAs(obj, req.object)
	if err != nil {
		return Result[T]{}, err
	}
	result.Object, _ = stored.(T) // it has the dynamic type of obj, which is a T
	return result, nil
}

func badRequest(format string, args ...any) error {
	return apierrors.NewBadRequest(fmt.Sprintf(format, args...))
}

// invalid is apierrors.NewInvalid with all the causes, but only the first few in
// the message: joining them takes quadratic time.
func invalid(obj object, errs field.ErrorList) error {
	const inMessage = 100
	shown := kind.Map(errs[:min(len(errs), inMessage)], func(e *field.Error) *field.Error {
		printable := *e
		printable.Field = report.Printable(e.Field)
		return &printable
	})
	err := apierrors.NewInvalid(kindOf(obj).GroupKind(), cmp.Or(obj.GetName(), obj.GetGenerateName()), shown)
	err.ErrStatus.Details.Causes = kind.Map(errs, func(e *field.Error) metav1.StatusCause {
		return metav1.StatusCause{Type: metav1.CauseType(e.Type), Message: e.ErrorBody(), Field: e.Field}
	})
	if more := len(errs) - len(shown); more > 0 {
		err.ErrStatus.Message += fmt.Sprintf(" and %d more", more)
	}
	return err
}
