package server

import (
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/internal/options"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/validation"
)

// A Listener is told of each warning, and of the request that it is for.
type Listener func(Request, validation.Warning)

// Listen returns the option that adds a listener.
func Listen(listener Listener) admission.Option {
	return func(set *options.Set) { set.Write.Fakes = append(listeners(set), listener) }
}

func listeners(set *options.Set) []Listener {
	all, _ := set.Write.Fakes.([]Listener)
	return all
}

// hear keeps the warnings to announce, and treats unknown fields as the request's fieldValidation says.
func (c *call) hear(warnings []validation.Warning) error {
	if err := c.refuseUnknown(warnings); err != nil {
		return err
	}
	if c.warnings = warnings; c.Options.FieldValidation == metav1.FieldValidationIgnore {
		c.warnings = slices.DeleteFunc(warnings, isUnknown)
	}
	return nil
}

func (c *call) refuseUnknown(warnings []validation.Warning) error {
	lenient := slices.Contains([]string{"", metav1.FieldValidationWarn, metav1.FieldValidationIgnore}, c.Options.FieldValidation)
	switch first := slices.IndexFunc(warnings, isUnknown); {
	case first < 0, lenient:
		return nil
	case c.PatchType == "" || c.isApply():
		return request.BadRequest("fieldValidation is Strict: %v", warnings[first])
	default:
		fault := field.Invalid(field.NewPath("patch"), field.OmitValueType{}, "fieldValidation is Strict: "+warnings[first].String())
		return apierrors.NewInvalid(c.Kind.GroupKind(), c.Name, field.ErrorList{fault})
	}
}

func isUnknown(w validation.Warning) bool { return w.Rule == report.UnknownField.Name() }

// ControllerManager is the field manager of the simulated controllers.
const ControllerManager = "kube-controller-manager"

// announce leaves out the warnings for the controllers, which a test cannot mend.
func (c *call) announce() {
	if c.Options.FieldManager == ControllerManager {
		return
	}
	for _, warning := range c.warnings {
		for _, listener := range listeners(&c.server.settings) {
			listener(c.Request, warning)
		}
	}
}
